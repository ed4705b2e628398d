import { type ReactNode, useEffect } from "react";
import { Link } from "react-router";
import { type Loaded, refusalOf } from "../api/query";
import { useText } from "../i18n";
import type { Messages } from "../i18n/en";
import { useSession, useSignInPath } from "../session";

export function useTitle(title: string | undefined): void {
  const { site } = useSession();
  useEffect(() => {
    document.title = title ? `${title} · ${site.name}` : site.name;
  }, [title, site.name]);
}

export function Loading(): ReactNode {
  return <p className="state loading" role="status">{useText().loading}</p>;
}

export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <p className="state">{children}</p>;
}

/** Messages for the codes that mean something particular in one place. */
export type Explanations = Partial<Record<string, string>>;

function explain(t: Messages, error: Error | undefined, particular: Explanations = {}): string {
  if (!error) return t.errors.UNAVAILABLE;
  const refusal = refusalOf(error);
  if (!refusal) return t.offline;
  if (refusal.code === "BAD_USER_INPUT") return t.badInput(refusal.field ?? "", refusal.message);
  if (refusal.code === "RATE_LIMITED") return t.rateLimited(refusal.retryAfterSeconds ?? 1);
  const known: Explanations = { ...t.errors, ...particular };
  return known[refusal.code] ?? t.errors.INTERNAL;
}

function hasSessionEnded(error: Error | undefined, particular: Explanations = {}): boolean {
  return refusalOf(error)?.code === "UNAUTHENTICATED" && !particular.UNAUTHENTICATED;
}

/** It loads the page afresh, since the cache still names the user as signed in. */
function SignInAgain(): ReactNode {
  return <> <Link to={useSignInPath()} reloadDocument>{useText().signIn}</Link></>;
}

/** Why an action failed, if it did. */
export function Problem({ error, particular }: { error: Error | undefined; particular?: Explanations }): ReactNode {
  const t = useText();
  return error && (
    <p className="notice problem" role="alert">
      {explain(t, error, particular)}
      {hasSessionEnded(error, particular) && <SignInAgain />}
    </p>
  );
}

export function Failure({ error, retry, message }: { error?: Error; retry: () => void; message?: string }): ReactNode {
  const t = useText();
  return (
    <p className="notice problem" role="alert">
      {message ?? explain(t, error)}
      {hasSessionEnded(error) ? <SignInAgain /> : <button type="button" onClick={retry}>{t.tryAgain}</button>}
    </p>
  );
}

/** Stands in for something that a query has not given: it is on its way, has failed, or does not exist. */
export function Missing({ query }: { query: Loaded<unknown> }): ReactNode {
  if (query.error) return <Failure error={query.error} retry={query.reload} />;
  return query.data ? <NotFound /> : <Loading />;
}

/** Missing, for a part of a page that always exists. */
export function Pending({ query }: { query: Loaded<unknown> }): ReactNode {
  return query.error ? <Failure error={query.error} retry={query.reload} /> : <Loading />;
}

/** Says so when a query gave only some of its fields. */
export function Gaps({ query }: { query: Loaded<unknown> }): ReactNode {
  const t = useText();
  return query.error && <Failure message={t.partlyMissing} retry={query.reload} />;
}

export function NotFound(): ReactNode {
  const t = useText();
  useTitle(t.notFound);
  return (
    <div className="state">
      <h1>{t.notFound}</h1>
      <p>{t.notFoundHint}</p>
      <Link to="/">{t.toFrontPage}</Link>
    </div>
  );
}

export function Forbidden(): ReactNode {
  return <p className="notice problem" role="alert">{useText().errors.FORBIDDEN}</p>;
}

export function Crashed(): ReactNode {
  const t = useText();
  return <main className="column"><Failure message={t.errors.INTERNAL} retry={() => { location.reload(); }} /></main>;
}
