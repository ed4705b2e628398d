import { CircleAlert, Info } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Link } from "react-router";
import { fault, reasonOf } from "../api/errors";
import type { Loaded } from "../api/read";
import { useText } from "../i18n";
import { explain } from "../i18n/explain";
import { textOfCount, unread } from "../notifications/unread";
import { useSignInPath } from "../session/rights";
import { useSession } from "../session/session";
import { useStore } from "../store";

export function useTitle(title: string | undefined): void {
  const { site } = useSession();
  const count = useStore(unread);
  useEffect(() => {
    document.title = `${count > 0 ? `(${textOfCount(count)}) ` : ""}${title ? `${title} · ` : ""}${site.name}`;
  }, [title, site.name, count]);
}

export function Loading(): ReactNode {
  return <div className="loading" role="status"><span className="unseen">{useText().loading}</span><span /><span /><span /></div>;
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return <div className="state"><p>{title}</p>{children}</div>;
}

export function Notice({ kind = "info", action, children }: { kind?: "info" | "problem"; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className={`notice ${kind}`}>
      {kind === "info" ? <Info /> : <CircleAlert />}
      <p role={kind === "info" ? "status" : "alert"}>{children}</p>
      {action}
    </div>
  );
}

export function SignInLink(): ReactNode {
  return <Link className="button" to={useSignInPath()}>{useText().signIn}</Link>;
}

/** Why something failed, if it did, with the way out if there is one. */
export function Problem({ error, retry }: { error: unknown; retry?: () => void }): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const reason = reasonOf(error);
  const isOutdated = !!viewer && (reason === "SIGNED_OUT" || (reason === "BANNED" && !viewer.banned));
  if (!error || isOutdated || reason === "CONFLICT_SHOWN") return null;
  const action = reason === "SIGNED_OUT" ? <SignInLink /> : retry && <button type="button" onClick={retry}>{t.tryAgain}</button>;
  return <Notice kind="problem" action={action}>{explain(t, error)}</Notice>;
}

/** Stands in for a part of a page that is on its way, or has failed. */
export function Pending({ query }: { query: Loaded<unknown> }): ReactNode {
  return query.error ? <Problem error={query.error} retry={query.reload} /> : <Loading />;
}

/** Pending, for something that may also not exist. */
export function Missing({ query }: { query: Loaded<unknown> }): ReactNode {
  return query.data && !query.error ? <NotFound /> : <Pending query={query} />;
}

/** Says so when a query gave only some of its fields, or could not be read again. */
export function Gaps({ query }: { query: Loaded<unknown> }): ReactNode {
  return query.error && <Problem error={fault("PARTIAL")} retry={query.reload} />;
}

export function NotFound(): ReactNode {
  const t = useText();
  useTitle(t.notFound);
  return (
    <div className="state">
      <h1>{t.notFound}</h1>
      <p>{t.notFoundHint}</p>
      <Link className="button" to="/">{t.toFrontPage}</Link>
    </div>
  );
}

export function Crashed(): ReactNode {
  return <Problem error={fault("CRASHED")} retry={() => { location.reload(); }} />;
}
