import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { send } from "../api/write";
import { useLanguage } from "../i18n";
import { FormDialog } from "../moderation/FormDialog";
import type { Person } from "../people/person";
import { openDialog } from "../ui/DialogHost";
import { dateAndTime } from "../ui/Time";
import { SecretDialog } from "./SecretDialog";
import { useAccountText } from "./text";

const CreatePasswordReset = graphql(`mutation CreatePasswordReset($id: ID!) { createPasswordReset(userId: $id) { token expiresAt } }`);

/** For an admin: a link with which the user sets a new password. */
export function ResetLinkDialog({ user, close }: { user: Person; close: () => void }): ReactNode {
  const { language } = useLanguage();
  const a = useAccountText();
  const title = a.resetLinkFor(user.handle);
  const submit = async (): Promise<void> => {
    const { token, expiresAt } = (await send(CreatePasswordReset, { id: user.id })).createPasswordReset;
    openDialog((done) => (
      <SecretDialog title={title} label={a.resetLink} secret={`${location.origin}/reset#${token}`} close={done}>{a.resetLinkMade(dateAndTime(expiresAt, language))}</SecretDialog>
    ));
  };
  return <FormDialog title={title} submitLabel={a.makeLink} submit={submit} close={close}><p>{a.resetLinkText}</p></FormDialog>;
}
