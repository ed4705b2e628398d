import { type ReactNode, useState } from "react";
import { Link, useLocation, useNavigate } from "react-router";
import { fault, reasonOf } from "../api/errors";
import { graphql } from "../api/graphql";
import { request } from "../api/request";
import { useAction } from "../api/write";
import { useText } from "../i18n";
import { enter } from "../session/account";
import { useSession } from "../session/session";
import { takeFocus } from "../ui/focus";
import { Form, Password, Submit } from "../ui/Form";
import { Notice, Problem, useTitle } from "../ui/states";
import { toast } from "../ui/Toast";
import "./account.css";
import { Address } from "./fields";
import { useAccountText } from "./text";

const RequestReset = graphql(`mutation RequestReset($email: String!) { requestPasswordReset(email: $email) { accepted } }`);
const ResetPassword = graphql(`mutation ResetPassword($token: String!, $newPassword: String!) { resetPassword(token: $token, newPassword: $newPassword) { token } }`);

/** With a link's token after its `#` it sets a new password. Without, it asks for such a link. */
export function ResetPage(): ReactNode {
  const a = useAccountText();
  const token = useLocation().hash.slice(1);
  useTitle(a.resetTitle);
  return token ? <NewPassword key={token} token={token} /> : <AskForLink />;
}

function AskForLink(): ReactNode {
  const a = useAccountText();
  const { site } = useSession();
  const { run, busy, error } = useAction();
  const [email, setEmail] = useState("");
  const [sentTo, setSentTo] = useState<string>();
  const back = <p className="meta"><Link className="read-on" to="/sign-in">{a.backToSignIn}</Link></p>;
  if (!site.sendsMail) return <div className="panel padded stack gate"><h1>{a.resetTitle}</h1><Notice>{a.askAdmin}</Notice>{back}</div>;

  const submit = async (): Promise<void> => {
    setSentTo(undefined);
    await request(RequestReset, { email });
    setSentTo(email);
  };
  return (
    <Form className="panel padded gate" error={error} onSubmit={() => { run(submit); }}>
      <h1>{a.resetTitle}</h1>
      <p>{a.resetText}</p>
      <Address label={a.address} value={email} onChange={setEmail} />
      <Submit busy={busy}>{a.sendResetLink}</Submit>
      {sentTo && <Notice>{a.resetSent(sentTo)}</Notice>}
      <p className="explanation">{a.orAskAdmin}</p>
      {back}
    </Form>
  );
}

function NewPassword({ token }: { token: string }): ReactNode {
  const t = useText();
  const a = useAccountText();
  const navigate = useNavigate();
  const { run, busy, error } = useAction();
  const [newPassword, setNewPassword] = useState("");
  if (reasonOf(error) === "BAD_LINK") return <DeadLink />;

  const submit = async (): Promise<void> => {
    await enter((await request(ResetPassword, { token, newPassword })).data.resetPassword?.token);
    await navigate("/", { replace: true });
    toast(a.passwordIsReset);
  };
  return (
    <Form className="panel padded gate" error={error} onSubmit={() => { run(submit); }}>
      <h1>{a.newPasswordTitle}</h1>
      <p>{a.newPasswordText}</p>
      <Password label={t.newPassword} hint={t.passwordHint} name="newPassword" autoComplete="new-password" value={newPassword} onChange={({ target }) => { setNewPassword(target.value); }} />
      <Submit busy={busy}>{a.setPassword}</Submit>
    </Form>
  );
}

/** A try whose answer was lost may be what used the link up. */
function DeadLink(): ReactNode {
  const a = useAccountText();
  return (
    <div className="panel padded stack gate">
      <h1>{a.resetTitle}</h1>
      <Problem error={fault("BAD_LINK")} />
      <p className="explanation">{a.mayBeReset}</p>
      <Link className="button primary" to="/reset" ref={takeFocus}>{a.getNewLink}</Link>
      <p className="meta"><Link className="read-on" to="/sign-in">{a.backToSignIn}</Link></p>
    </div>
  );
}
