import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { refusalOf, type Send, useAction } from "../api/query";
import { useText } from "../i18n";
import { setCookie, useSession } from "../session";
import { Input, TextArea } from "../ui/form";
import { SavingForm } from "../ui/SavingForm";
import { Problem, useTitle } from "../ui/states";

const UpdateProfile = graphql(`
  mutation UpdateProfile($input: UpdateProfileInput!) { updateProfile(input: $input) { user { id displayName bio } } }
`);
const ChangePassword = graphql(`
  mutation ChangePassword($current: String!, $new: String!) { changePassword(currentPassword: $current, newPassword: $new) { user { id } } }
`);
const SignOut = graphql(`mutation SignOut { signOut { user { id } } }`);

async function signOut(send: Send): Promise<void> {
  await send(SignOut, {}).catch((error: unknown) => {
    const hadEnded = refusalOf(error)?.code === "UNAUTHENTICATED";
    if (!hadEnded) throw error;
  });
  await setCookie(null);
  // A full load leaves nothing of the user's in memory.
  location.assign("/");
}

export function SettingsPage(): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const leaving = useAction();
  useTitle(t.settings);
  return viewer && (
    <div className="narrow">
      <section className="panel">
        <header>
          <h1>{t.settings}</h1>
          <button type="button" onClick={() => { leaving.run(signOut); }}>{t.signOut}</button>
        </header>
        <Problem error={leaving.error} />
        <SavingForm
          submitLabel={t.save} done={t.saved}
          save={(send, valueOf) => send(UpdateProfile, { input: { displayName: valueOf("displayName").trim() || null, bio: valueOf("bio") } })}
        >
          <Input label={t.displayName} name="displayName" dir="auto" defaultValue={viewer.displayName} />
          <TextArea label={t.bio} name="bio" dir="auto" rows={3} defaultValue={viewer.bio ?? ""} />
        </SavingForm>
      </section>
      <section className="panel">
        <h2>{t.changePassword}</h2>
        <SavingForm
          submitLabel={t.changePassword} done={t.passwordChanged} resets
          save={(send, valueOf) => send(ChangePassword, { current: valueOf("current"), new: valueOf("new") })}
        >
          <Input label={t.currentPassword} name="current" type="password" required autoComplete="current-password" />
          <Input label={t.newPassword} hint={t.passwordHint} name="new" type="password" required autoComplete="new-password" />
        </SavingForm>
      </section>
    </div>
  );
}
