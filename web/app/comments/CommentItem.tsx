import { type CSSProperties, type ReactNode, useEffect, useRef, useState } from "react";
import { Link, useLocation } from "react-router";
import { useClient } from "urql";
import { type Send, useAction } from "../api/query";
import { blank, type Draft } from "../editor/draft";
import { Editor } from "../editor/Editor";
import { useText } from "../i18n";
import { mayDelete, useSession } from "../session";
import { Markdown } from "../ui/Markdown";
import { Problem } from "../ui/states";
import { Time } from "../ui/Time";
import { Avatar, UserLink } from "../ui/user";
import { type Comment, CommentQuery, DeleteComment, UpdateComment } from "./operations";

/** Deeper replies are indented no further, or a phone would have no room left for their text. */
const maxIndent = 5;

interface Props {
  comment: Comment;
  /** Absent at the board's deepest level. */
  reply?: (send: Send, parentId: string, draft: Draft) => Promise<void>;
  onDeleted: () => void;
}

export function CommentItem({ comment, reply, onDeleted }: Props): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const [mode, setMode] = useState<"read" | "reply" | "edit">("read");
  const deletion = useAction();
  const item = useRef<HTMLLIElement>(null);
  const close = (): void => {
    setMode("read");
    // The editor goes, and the keyboard's place must not go with it.
    item.current?.focus({ preventScroll: true });
  };
  const { id } = comment;

  // The browser cannot scroll to it by itself, as it arrives after the page.
  const isLinked = useLocation().hash === `#${id}`;
  useEffect(() => {
    if (isLinked) item.current?.scrollIntoView({ block: "center" });
  }, [isLinked]);

  const remove = (): void => {
    if (confirm(t.confirmDeleteComment)) deletion.run((send) => send(DeleteComment, { id }).then(onDeleted));
  };

  return (
    <li id={id} ref={item} tabIndex={-1} className={isLinked ? "linked" : undefined} style={{ "--indent": Math.min(comment.depth - 1, maxIndent) } as CSSProperties}>
      {comment.deleted ? <p className="meta">{t.deletedComment}</p> : (
        <>
          <div className="meta">
            <Avatar user={comment.author} />
            <UserLink user={comment.author} />
            <Link to={`/c/${id}`}><Time at={comment.createdAt} /></Link>
            {comment.editedAt && <span>{t.edited}</span>}
          </div>
          {mode === "edit" ? <EditComment comment={comment} close={close} /> : <Markdown html={comment.bodyHtml ?? ""} />}
          {viewer && mode === "read" && (
            <div className="meta actions">
              {reply && <button type="button" className="plain" onClick={() => { setMode("reply"); }}>{t.reply}</button>}
              {viewer.id === comment.author?.id && <button type="button" className="plain" onClick={() => { setMode("edit"); }}>{t.edit}</button>}
              {mayDelete(viewer, comment.author) && <button type="button" className="plain" onClick={remove}>{t.delete}</button>}
            </div>
          )}
          <Problem error={deletion.error} />
        </>
      )}
      {mode === "reply" && reply && (
        <Editor
          name={`reply:${id}`} label={t.yourReply} submitLabel={t.reply} autoFocus onClose={close}
          submit={(send, draft) => reply(send, id, draft).then(close)}
        />
      )}
    </li>
  );
}

function EditComment({ comment, close }: { comment: Comment; close: () => void }): ReactNode {
  const t = useText();
  const client = useClient();
  const { id } = comment;
  const textOf = ({ body, version }: Comment): typeof blank => ({ ...blank, body: body ?? "", version });
  const reload = async (): Promise<typeof blank | undefined> => {
    const latest = (await client.query(CommentQuery, { id }, { requestPolicy: "network-only" })).data?.comment;
    return latest ? textOf(latest) : undefined;
  };
  return (
    <Editor
      name={`edit:${id}`} label={t.yourComment} submitLabel={t.save} autoFocus onClose={close} editing={{ saved: textOf(comment), reload }}
      submit={(send, { body, version }) => send(UpdateComment, { input: { id, body, expectedVersion: version } }).then(close)}
    />
  );
}
