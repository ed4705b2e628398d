import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { serverNow } from "../api/request";
import { send } from "../api/write";
import { useText } from "../i18n";
import { FormDialog } from "../moderation/FormDialog";
import { Check, Select } from "../ui/choices";
import { openDialog } from "../ui/DialogHost";
import { Input } from "../ui/Form";
import { OwnPassword } from "./fields";
import { SecretDialog } from "./SecretDialog";
import { useAccountText } from "./text";

const CreateApiToken = graphql(`mutation CreateApiToken($input: CreateApiTokenInput!) { createApiToken(input: $input) { token } }`);

const lifetimes = [30, 90, 365];
const day = 24 * 60 * 60_000;

/** `onTried` is called after a failure too, as the list then shows a token whose answer was lost. */
export function TokenDialog({ onTried, close }: { onTried: () => void; close: () => void }): ReactNode {
  const t = useText();
  const a = useAccountText();
  const [name, setName] = useState("");
  const [days, setDays] = useState("90");
  const [readOnly, setReadOnly] = useState(false);
  const [password, setPassword] = useState("");
  const submit = async (): Promise<void> => {
    const expiresAt = days ? new Date(serverNow() + Number(days) * day).toISOString() : null;
    const { token } = (await send(CreateApiToken, { input: { name, password, readOnly, expiresAt } }).finally(onTried)).createApiToken;
    openDialog((done) => <SecretDialog title={a.tokenMadeTitle} label={a.token} secret={token} close={done}>{a.tokenMade}</SecretDialog>);
  };
  return (
    <FormDialog title={a.newToken} submitLabel={a.createToken} submit={submit} close={close}>
      <Input name="name" label={t.name} hint={a.tokenNameHint} required autoComplete="off" dir="auto" value={name} onChange={({ target }) => { setName(target.value); }} />
      <Select
        name="expiresAt" label={a.lifetime} options={[...lifetimes.map((n): [string, string] => [String(n), a.afterDays(n)]), ["", a.never]]}
        value={days} onChange={({ target }) => { setDays(target.value); }}
      />
      <Check label={a.readOnly} hint={a.readOnlyHint} checked={readOnly} onChange={({ target }) => { setReadOnly(target.checked); }} />
      <OwnPassword value={password} onChange={setPassword} />
    </FormDialog>
  );
}
