import { Fragment, type ReactNode, type RefObject, useEffect, useRef } from "react";
import { Navigate, Outlet, useLocation } from "react-router";
import { fault } from "../api/errors";
import { useIsInterrupted } from "../api/live";
import { useText } from "../i18n";
import { BanNotice } from "../moderation/notices";
import { useKeptPlace } from "../place/place";
import { useWatchedFeatures } from "../session/features";
import { useSignInPath } from "../session/rights";
import { recheckSession, useSession } from "../session/session";
import { Confirmations } from "../ui/Dialog";
import { DialogHost } from "../ui/DialogHost";
import { Loading, Notice, Problem, SignInLink } from "../ui/states";
import { Toasts } from "../ui/Toast";
import { Footer } from "./Footer";
import { Header } from "./Header";
import { Sidebar } from "./Sidebar";

export function Layout(): ReactNode {
  const t = useText();
  const { isChecked, viewer, writer } = useSession();
  const main = useFocusOnNavigation();
  const isInterrupted = useIsInterrupted();
  const { pathname } = useLocation();
  useKeptPlace();
  useWatchedFeatures();
  if (!isChecked) return <Loading />;
  return (
    <>
      {/* Following the link would be a new visit, which starts the page's lists over. */}
      <a className="skip" href="#main" onClick={(event) => { event.preventDefault(); main.current?.focus(); }}>{t.skipToContent}</a>
      <Header />
      <div className="frame">
        <div className="sidebar"><Sidebar /></div>
        <main id="main" tabIndex={-1} ref={main}>
          {viewer === undefined && <Problem error={fault("SESSION_UNKNOWN")} retry={recheckSession} />}
          {viewer === null && writer && !pathname.startsWith("/sign-") && <Notice action={<SignInLink />}>{t.sessionEnded}</Notice>}
          {viewer?.banned && <BanNotice handle={viewer.handle}>{t.youAreBanned}</BanNotice>}
          {/* Nothing that one user had open is left for the next. */}
          <Outlet key={writer?.id} />
          <div className="connection" role="status">{isInterrupted && <p>{t.reconnecting}</p>}</div>
        </main>
        <Footer />
      </div>
      <Fragment key={writer?.id}>
        <DialogHost />
        <Confirmations />
      </Fragment>
      <Toasts />
    </>
  );
}

/** Moves the keyboard and screen readers to each new page, as a full page load would, unless the page has placed them itself. */
function useFocusOnNavigation(): RefObject<HTMLElement | null> {
  const main = useRef<HTMLElement>(null);
  const { key } = useLocation();
  const shown = useRef(key);
  useEffect(() => {
    if (shown.current !== key && !document.activeElement?.matches("main :is([data-place], select, textarea, input)")) main.current?.focus({ preventScroll: true });
    shown.current = key;
  }, [key]);
  return main;
}

export function MembersOnly(): ReactNode {
  const { viewer, writer } = useSession();
  const signInPath = useSignInPath();
  if (writer) return <Outlet />;
  return viewer === null && <Navigate to={signInPath} replace />;
}
