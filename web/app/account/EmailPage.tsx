import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Navigate } from "react-router";
import { useCurrent } from "../api/facts";
import { graphql } from "../api/graphql";
import { useLoaded } from "../api/read";
import { part, request } from "../api/request";
import { send, useAction } from "../api/write";
import { FormDialog } from "../moderation/FormDialog";
import { useRights } from "../session/rights";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { openDialog } from "../ui/DialogHost";
import { Form, Submit } from "../ui/Form";
import { Notice, Pending } from "../ui/states";
import { toast } from "../ui/Toast";
import { Address, OwnPassword } from "./fields";
import { MailChoices } from "./MailChoices";
import { useAccountText } from "./text";

const OwnAddress = graphql(`query OwnAddress { viewer { id email } }`);
const SetEmail = graphql(`mutation SetEmail($email: String, $password: String!) { setEmail(email: $email, password: $password) { user { id email } } }`);

export function EmailPage(): ReactNode {
  const { site, viewer } = useSession();
  return site.sendsMail ? <Email /> : viewer && <Navigate to="/settings" replace />;
}

function Email(): ReactNode {
  const a = useAccountText();
  const { mayWrite } = useRights();
  const query = useLoaded(["own address"], async () => part(await request(OwnAddress, {}), (data) => data.viewer), { fresh: true });
  const user = useCurrent(query.data);
  // The link is opened in another tab, or on another device.
  const reload = useEffectEvent(query.reload);
  useEffect(() => {
    addEventListener("focus", reload);
    return () => { removeEventListener("focus", reload); };
  }, []);
  if (!user) return <Pending query={query} />;
  return (
    <>
      <section className="panel padded stack" aria-labelledby="address">
        <h2 id="address" tabIndex={-1}>{a.address}</h2>
        <div className="section-heading">
          {user.email ? <p>{a.addressIs} <strong><bdi>{user.email}</bdi></strong></p> : <p>{a.noAddress}</p>}
          {user.email && mayWrite && <Button className="grave" onPress={() => { openDialog((close) => <RemoveDialog close={close} />); }}>{a.removeAddress}</Button>}
        </div>
        <p className="explanation">{a.addressUse}</p>
        {mayWrite && <AddressForm confirmed={user.email} />}
      </section>
      <MailChoices hasAddress={!!user.email} />
    </>
  );
}

function AddressForm({ confirmed }: { confirmed: string | null }): ReactNode {
  const a = useAccountText();
  const { run, busy, error } = useAction();
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const [sentTo, setSentTo] = useState<string>();
  if (sentTo && sentTo.toLowerCase() === confirmed?.toLowerCase()) setSentTo(undefined);
  const submit = async (): Promise<void> => {
    setSentTo(undefined);
    await send(SetEmail, { email, password });
    setSentTo(email);
    setEmail("");
    setPassword("");
  };
  return (
    <Form error={error} onSubmit={() => { run(submit); }}>
      <div className="pair">
        <Address label={a.newAddress} value={email} onChange={setEmail} />
        <OwnPassword value={password} onChange={setPassword} />
      </div>
      {sentTo && <Notice>{a.confirmationSent(sentTo)}</Notice>}
      <div className="buttons"><Submit busy={busy}>{a.sendConfirmation}</Submit></div>
    </Form>
  );
}

function RemoveDialog({ close }: { close: () => void }): ReactNode {
  const a = useAccountText();
  const [password, setPassword] = useState("");
  const submit = async (): Promise<void> => {
    await send(SetEmail, { email: null, password });
    toast(a.addressRemoved);
    // The button that opened the dialog has gone.
    requestAnimationFrame(() => document.getElementById("address")?.focus());
  };
  return (
    <FormDialog title={a.removeAddress} submitLabel={a.removeAddress} isDanger submit={submit} close={close}>
      <p>{a.removeAddressText}</p>
      <OwnPassword value={password} onChange={setPassword} />
    </FormDialog>
  );
}
