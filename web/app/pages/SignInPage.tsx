import { type ReactNode, useState } from "react";
import { Link, Navigate, useLocation, useSearchParams } from "react-router";
import { useAction } from "../api/write";
import { useText } from "../i18n";
import { signIn, signUp } from "../session/account";
import { recheckSession, useSession } from "../session/session";
import { Form, Input, Password, Submit } from "../ui/Form";
import { Notice, useTitle } from "../ui/states";

/** Only a path of this site, so that a crafted link cannot lead elsewhere. */
const ownPath = /^\/[\w?#]/;
const fieldOf = { TAKEN: "handle", INVITE_NEEDED: "invite" };

export function SignInPage({ mode }: { mode: "signIn" | "signUp" }): ReactNode {
  const t = useText();
  const { site, viewer } = useSession();
  const { search } = useLocation();
  const [params] = useSearchParams();
  const next = params.get("next") ?? "";
  // A refusal may mean that the site's terms have changed since the page opened.
  const { run, busy, error } = useAction(recheckSession);
  const [handle, setHandle] = useState("");
  const [password, setPassword] = useState("");
  const [invite, setInvite] = useState(params.get("invite") ?? "");
  const [answer, setAnswer] = useState("");
  const isNew = mode === "signUp";
  useTitle(t[mode]);
  if (viewer) return <Navigate to={ownPath.test(next) ? next : "/"} replace />;
  const otherWay = (
    <p className="meta">{isNew ? t.haveAccount : t.noAccount} <Link className="read-on" to={(isNew ? "/sign-in" : "/sign-up") + search}>{isNew ? t.signIn : t.signUp}</Link></p>
  );
  if (isNew && site.signUp === "CLOSED") return <div className="panel padded stack gate"><h1>{t.signUp}</h1><Notice>{t.errors.SIGN_UP_CLOSED}</Notice>{otherWay}</div>;

  const credentials = { handle: handle.trim(), password };
  const submit = (): Promise<void> => (isNew ? signUp({ ...credentials, invite: invite.trim() || undefined, answer: answer || undefined }) : signIn(credentials));
  return (
    <Form className="panel padded gate" error={error} fieldOf={fieldOf} onSubmit={() => { run(submit); }}>
      <h1>{t[mode]}</h1>
      {isNew && site.description && <p dir="auto">{site.description}</p>}
      {isNew && site.signUp === "INVITE" && (
        <Input
          label={t.invite} hint={t.inviteHint} name="invite" required autoComplete="off" autoCapitalize="none" spellCheck={false}
          value={invite} onChange={({ target }) => { setInvite(target.value); }}
        />
      )}
      <Input
        label={t.handle} hint={isNew ? t.handleHint : undefined} name="handle" required autoComplete="username" autoCapitalize="none" spellCheck={false}
        value={handle} onChange={({ target }) => { setHandle(target.value); }}
      />
      <Password
        label={t.password} hint={isNew ? t.passwordHint : undefined} name="password" autoComplete={isNew ? "new-password" : "current-password"}
        value={password} onChange={({ target }) => { setPassword(target.value); }}
      />
      {!isNew && <div className="meta terms"><Link className="read-on" to="/reset">{t.forgotPassword}</Link></div>}
      {isNew && site.signUpQuestion && (
        <Input label={site.signUpQuestion} name="answer" required autoComplete="off" dir="auto" value={answer} onChange={({ target }) => { setAnswer(target.value); }} />
      )}
      {/* They open beside the form, whose password is kept nowhere else. */}
      {isNew && (
        <div className="meta terms">
          {t.readBeforeJoining}
          <a className="read-on" href="/rules" target="_blank">{t.rules}</a>
          <a className="read-on" href="/privacy" target="_blank">{t.privacy}</a>
        </div>
      )}
      <Submit busy={busy}>{t[mode]}</Submit>
      {otherWay}
    </Form>
  );
}
