import { KeyRound, MonitorSmartphone, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { detailsOf } from "../api/errors";
import { markGone, useIsGone } from "../api/facts";
import { graphql, type ResultOf } from "../api/graphql";
import { useRead } from "../api/read";
import { send, useAction } from "../api/write";
import { useLanguage } from "../i18n";
import { useRights } from "../session/rights";
import { Button } from "../ui/Button";
import { confirm } from "../ui/Dialog";
import { openDialog } from "../ui/DialogHost";
import { Gaps, Pending } from "../ui/states";
import { dateAndTime } from "../ui/Time";
import { toast, toastError } from "../ui/Toast";
import { useAccountText } from "./text";
import { TokenDialog } from "./TokenDialog";

const SessionsQuery = graphql(`query Sessions { sessions { id name apiToken readOnly current createdAt expiresAt } }`);
type Session = NonNullable<ResultOf<typeof SessionsQuery>["sessions"]>[number];

const EndSession = graphql(`mutation EndSession($id: ID!) { endSession(id: $id) { deletedId } }`);

export function SessionsPage(): ReactNode {
  const a = useAccountText();
  const { mayWrite } = useRights();
  const isGone = useIsGone();
  const query = useRead(SessionsQuery, {}, { fresh: true });
  const sessions = query.data?.sessions?.filter(({ id }) => !isGone(id));
  if (!sessions) return <Pending query={query} />;
  const signIns = sessions.filter(({ apiToken }) => !apiToken).sort((first, second) => Number(second.current) - Number(first.current));
  const tokens = sessions.filter(({ apiToken }) => apiToken);
  return (
    <>
      <Gaps query={query} />
      <section className="panel padded stack" aria-labelledby="sign-ins">
        <h2 id="sign-ins" tabIndex={-1}>{a.signIns}</h2>
        <ul className="sessions">{signIns.map((session) => <SignIn key={session.id} session={session} />)}</ul>
      </section>
      <section className="panel padded stack" aria-labelledby="tokens">
        <div className="section-heading">
          <h2 id="tokens" tabIndex={-1}>{a.tokens}</h2>
          {mayWrite && <Button onPress={() => { openDialog((close) => <TokenDialog onTried={query.reload} close={close} />); }}><Plus />{a.newToken}</Button>}
        </div>
        <p className="explanation">{a.tokensText} {tokens.length === 0 && a.noTokens}</p>
        {tokens.length > 0 && <ul className="sessions">{tokens.map((session) => <Token key={session.id} session={session} />)}</ul>}
      </section>
    </>
  );
}

/** Ends a session, and moves the keyboard from its row to the heading of its list. */
async function end(id: string, heading: string): Promise<void> {
  await send(EndSession, { id }).catch((error: unknown) => {
    if (detailsOf(error).code !== "NOT_FOUND") throw error;
  });
  document.getElementById(heading)?.focus({ preventScroll: true });
  markGone(id);
}

function SignIn({ session }: { session: Session }): ReactNode {
  const { t, language } = useLanguage();
  const a = useAccountText();
  const { run, busy } = useAction(toastError);
  const name = session.name ?? a.unknownDevice;
  const signOut = async (): Promise<void> => {
    await end(session.id, "sign-ins");
    toast(a.signedOut(name));
  };
  return (
    <li>
      <MonitorSmartphone />
      <div>
        <p><strong><bdi>{name}</bdi></strong>{session.current && <span className="tag accent">{a.thisDevice}</span>}</p>
        <p className="meta">{a.signedInAt(dateAndTime(session.createdAt, language))}</p>
      </div>
      {!session.current && <Button aria-label={a.signOutOf(name)} busy={busy} onPress={() => { run(signOut); }}>{t.signOut}</Button>}
    </li>
  );
}

function Token({ session }: { session: Session }): ReactNode {
  const { language } = useLanguage();
  const a = useAccountText();
  const { run, busy } = useAction(toastError);
  const name = session.name ?? a.token;
  const revoke = async (): Promise<void> => {
    if (!(await confirm({ title: a.revokeTitle, text: a.revokeText, action: a.revoke }))) return;
    await end(session.id, "tokens");
    toast(a.revoked(name));
  };
  return (
    <li>
      <KeyRound />
      <div>
        <p><strong><bdi>{name}</bdi></strong>{session.readOnly && <span className="tag">{a.readOnly}</span>}</p>
        <p className="meta">
          <span>{a.madeAt(dateAndTime(session.createdAt, language))}</span>
          <span>{session.expiresAt ? a.expiresAt(dateAndTime(session.expiresAt, language)) : a.noExpiry}</span>
        </p>
      </div>
      <Button className="grave" aria-label={a.revokeNamed(name)} busy={busy} onPress={() => { run(revoke); }}>{a.revoke}</Button>
    </li>
  );
}
