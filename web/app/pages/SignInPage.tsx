import { type ReactNode, useState } from "react";
import { Link, Navigate, useLocation, useSearchParams } from "react-router";
import { useAction } from "../api/write";
import { useText } from "../i18n";
import { signIn, signUp } from "../session/account";
import { useSession } from "../session/session";
import { Form, Input, Password, Submit } from "../ui/Form";
import { useTitle } from "../ui/states";

/** Only a path of this site, so that a crafted link cannot lead elsewhere. */
const ownPath = /^\/[\w?#]/;

export function SignInPage({ mode }: { mode: "signIn" | "signUp" }): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const { search } = useLocation();
  const next = useSearchParams()[0].get("next") ?? "";
  const { run, busy, error } = useAction();
  const [handle, setHandle] = useState("");
  const [password, setPassword] = useState("");
  const isNew = mode === "signUp";
  useTitle(t[mode]);
  if (viewer) return <Navigate to={ownPath.test(next) ? next : "/"} replace />;
  return (
    <Form className="panel padded gate" error={error} fieldOf={{ TAKEN: "handle" }} onSubmit={() => { run(() => (isNew ? signUp : signIn)({ handle: handle.trim(), password })); }}>
      <h1>{t[mode]}</h1>
      <Input
        label={t.handle} hint={isNew ? t.handleHint : undefined} name="handle" required autoComplete="username" autoCapitalize="none" spellCheck={false}
        value={handle} onChange={({ target }) => { setHandle(target.value); }}
      />
      <Password
        label={t.password} hint={isNew ? t.passwordHint : undefined} name="password" autoComplete={isNew ? "new-password" : "current-password"}
        value={password} onChange={({ target }) => { setPassword(target.value); }}
      />
      <Submit busy={busy}>{t[mode]}</Submit>
      <p className="meta">{isNew ? t.haveAccount : t.noAccount} <Link className="read-on" to={(isNew ? "/sign-in" : "/sign-up") + search}>{isNew ? t.signIn : t.signUp}</Link></p>
    </Form>
  );
}
