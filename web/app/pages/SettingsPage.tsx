import { type ReactNode, useState } from "react";
import { useCurrent } from "../api/facts";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { send, useAction } from "../api/write";
import { DraftForm } from "../drafts/DraftForm";
import { useText } from "../i18n";
import { AvatarSetting } from "../photos/settings";
import { changePassword } from "../session/account";
import { useSession } from "../session/session";
import { Form, Input, Password, Submit, TextArea } from "../ui/Form";
import { Pending } from "../ui/states";

const OwnProfile = graphql(`query OwnProfile($handle: String!) { user(handle: $handle) { id displayName bio } }`);
const UpdateProfile = graphql(`
  mutation UpdateProfile($input: UpdateProfileInput!) { updateProfile(input: $input) { user { id displayName bio } } }
`);

export function SettingsPage(): ReactNode {
  const t = useText();
  const handle = useSession().writer?.handle ?? "";
  return (
    <>
      <section className="panel padded stack" aria-labelledby="profile">
        <h2 id="profile">{t.profile}</h2>
        <AvatarSetting />
        <ProfileForm handle={handle} />
      </section>
      <section className="panel padded stack" aria-labelledby="password">
        <h2 id="password">{t.changePassword}</h2>
        <PasswordForm handle={handle} />
      </section>
    </>
  );
}

function ProfileForm({ handle }: { handle: string }): ReactNode {
  const t = useText();
  const query = useRead(OwnProfile, { handle }, { fresh: true });
  const user = useCurrent(query.data?.user);
  if (!user) return <Pending query={query} />;
  return (
    <DraftForm
      home={{ editor: "profile", path: "/settings" }} saved={{ displayName: user.displayName, bio: user.bio ?? "" }} submitLabel={t.save}
      save={({ displayName, bio }) => send(UpdateProfile, { input: { displayName: displayName?.trim() === "" ? null : displayName, bio } })}
    >
      {(bind) => (
        <>
          <Input label={t.displayName} hint={t.displayNameHint} dir="auto" {...bind("displayName")} />
          <TextArea label={t.bio} rows={3} {...bind("bio")} />
        </>
      )}
    </DraftForm>
  );
}

/** A password is never kept as a draft. */
function PasswordForm({ handle }: { handle: string }): ReactNode {
  const t = useText();
  const { run, busy, error } = useAction();
  const [current, setCurrent] = useState("");
  const [next, setNext] = useState("");
  const [isChanged, setChanged] = useState(false);
  const [inDoubt] = useState(() => new Set<string>());
  const submit = async (): Promise<void> => {
    setChanged(false);
    await changePassword(current, next, inDoubt);
    setCurrent("");
    setNext("");
    setChanged(true);
  };
  return (
    <Form error={error} onSubmit={() => { run(submit); }}>
      {/* It tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={handle} />
      <Password label={t.currentPassword} name="currentPassword" autoComplete="current-password" readOnly={busy} value={current} onChange={({ target }) => { setCurrent(target.value); }} />
      <Password label={t.newPassword} hint={t.passwordHint} name="newPassword" autoComplete="new-password" readOnly={busy} value={next} onChange={({ target }) => { setNext(target.value); }} />
      <div className="buttons">
        <span className="meta" role="status">{isChanged && !current && !next && t.passwordChanged}</span>
        <Submit busy={busy}>{t.changePassword}</Submit>
      </div>
    </Form>
  );
}
