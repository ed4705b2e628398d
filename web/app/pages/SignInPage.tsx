import type { ReactNode } from "react";
import { Link, Navigate, useLocation, useSearchParams } from "react-router";
import { graphql } from "../api/graphql";
import { type Send, useAction } from "../api/query";
import { useText } from "../i18n";
import { setCookie, useSession } from "../session";
import { Form, Input, Submit } from "../ui/form";
import { Problem, useTitle } from "../ui/states";

const operations = {
  signIn: graphql(`
    mutation SignIn($handle: String!, $password: String!) { session: signIn(handle: $handle, password: $password) { token } }
  `),
  signUp: graphql(`
    mutation SignUp($handle: String!, $password: String!) { session: signUp(input: { handle: $handle, password: $password }) { token } }
  `),
};

export function SignInPage({ mode }: { mode: keyof typeof operations }): ReactNode {
  const t = useText();
  const { viewer, restart } = useSession();
  const { search } = useLocation();
  const next = useSearchParams()[0].get("next") ?? "";
  const { run, busy, error } = useAction();
  const isNew = mode === "signUp";
  useTitle(t[mode]);
  // Only a path of this site, so that a crafted link cannot lead elsewhere.
  if (viewer) return <Navigate to={/^\/\w/.test(next) ? next : "/"} replace />;

  const enter = async (send: Send, handle: string, password: string): Promise<void> => {
    const { session } = await send(operations[mode], { handle, password });
    await setCookie(session.token);
    restart();
  };
  return (
    <Form className="panel tight" onSubmit={(valueOf) => { run((send) => enter(send, valueOf("handle"), valueOf("password"))); }}>
      <h1>{t[mode]}</h1>
      <Input label={t.handle} hint={isNew ? t.handleHint : undefined} name="handle" required autoComplete="username" autoCapitalize="none" spellCheck={false} />
      <Input
        label={t.password} hint={isNew ? t.passwordHint : undefined} name="password" type="password" required
        autoComplete={isNew ? "new-password" : "current-password"}
      />
      <Problem error={error} particular={{ UNAUTHENTICATED: t.wrongCredentials, CONFLICT: t.handleTaken }} />
      <div className="buttons">
        <Link to={(isNew ? "/sign-in" : "/sign-up") + search}>{isNew ? t.signIn : t.signUp}</Link>
        <Submit busy={busy}>{t[mode]}</Submit>
      </div>
    </Form>
  );
}
