import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { fault, isInDoubt } from "../api/errors";
import { graphql } from "../api/graphql";
import { send } from "../api/write";
import { drafts, remove } from "../drafts/store";
import { FormDialog } from "../moderation/FormDialog";
import { leave, setCookie } from "../session/account";
import { checkSession, rightsLag, useSession, type Viewer } from "../session/session";
import { Button } from "../ui/Button";
import { Check } from "../ui/choices";
import { openDialog } from "../ui/DialogHost";
import { OwnPassword } from "./fields";
import { useAccountText } from "./text";

const DeleteAccount = graphql(`
  mutation DeleteAccount($password: String!, $deletePosts: Boolean!) { deleteAccount(password: $password, deletePosts: $deletePosts) { deletedId } }
`);

export function DataPage(): ReactNode {
  const a = useAccountText();
  const { viewer } = useSession();
  return viewer && (
    <>
      <section className="panel padded stack" aria-labelledby="download">
        <h2 id="download">{a.download}</h2>
        <p className="explanation">{a.downloadText}</p>
        <div className="buttons"><a className="button" href="/account/export" download><Download />{a.download}</a></div>
      </section>
      <section className="panel padded stack" aria-labelledby="delete">
        <h2 id="delete">{a.deleteAccount}</h2>
        <p>{a.deleteText}</p>
        <ul className="consequences">{a.consequences(viewer.handle).map((line) => <li key={line}>{line}</li>)}</ul>
        <div className="buttons">
          <Button className="grave" onPress={() => { openDialog((close) => <DeleteDialog viewer={viewer} close={close} />); }}>{a.deleteAccount}</Button>
        </div>
      </section>
    </>
  );
}

/** Neither fate of the posts can be undone, so neither is chosen in advance. */
function DeleteDialog({ viewer, close }: { viewer: Viewer; close: () => void }): ReactNode {
  const a = useAccountText();
  const [deletePosts, setDeletePosts] = useState<boolean>();
  const [password, setPassword] = useState("");
  const submit = async (): Promise<void> => {
    if (deletePosts === undefined) throw fault("BLANK", "deletePosts");
    await deleteAccount(viewer, password, deletePosts);
  };
  return (
    <FormDialog title={a.deleteTitle(viewer.handle)} submitLabel={a.deleteAccount} isDanger submit={submit} close={close}>
      <p>{a.deleteText}</p>
      <fieldset>
        <legend>{a.yourPosts}</legend>
        <Check type="radio" name="deletePosts" label={a.keepPosts} hint={a.keepPostsHint} checked={deletePosts === false} onChange={() => { setDeletePosts(false); }} />
        <Check type="radio" name="deletePosts" label={a.deletePosts} hint={a.deletePostsHint} checked={deletePosts === true} onChange={() => { setDeletePosts(true); }} />
      </fieldset>
      <OwnPassword value={password} onChange={setPassword} />
    </FormDialog>
  );
}

async function deleteAccount(viewer: Viewer, password: string, deletePosts: boolean): Promise<void> {
  await send(DeleteAccount, { password, deletePosts }).catch(async (error: unknown) => {
    if (!isInDoubt(error)) throw error;
    // The session worked a moment ago, so if it has ended, only the answer was lost.
    await new Promise((resolve) => setTimeout(resolve, rightsLag));
    if (await checkSession().catch(() => viewer)) throw error;
  });
  for (const draft of drafts.get()) if (draft.user === viewer.id) remove(draft);
  await setCookie({ method: "DELETE" }).catch(() => undefined); // A cookie that stays signs nobody in.
  leave("/goodbye");
}
