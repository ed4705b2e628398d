import { type ReactNode, useEffect, useRef } from "react";
import { Link, Navigate, NavLink, Outlet, ScrollRestoration, useLocation } from "react-router";
import { useLanguage } from "./i18n";
import { useSession, useSignInPath } from "./session";
import { Failure } from "./ui/states";
import { profilePath } from "./ui/user";

export function Layout(): ReactNode {
  const { t, language, setLanguage } = useLanguage();
  const { site, viewer } = useSession();
  const signInPath = useSignInPath();
  const main = useFocusOnNavigation();
  const other = language === "ko" ? "en" : "ko";
  return (
    <>
      {/* Following the link would be a new visit, which starts the page's lists over. */}
      <a className="skip" href="#main" onClick={(event) => { event.preventDefault(); main.current?.focus(); }}>{t.skipToContent}</a>
      <header className="masthead">
        <div className="column">
          <Link className="brand" to="/">{site.name}</Link>
          <nav aria-label={t.mainMenu}>
            {viewer ? (
              <>
                <NavLink to="/home">{t.home}</NavLink>
                <NavLink to={profilePath(viewer)}>{t.profile}</NavLink>
                <NavLink to="/settings">{t.settings}</NavLink>
              </>
            ) : (
              <>
                <NavLink to={signInPath}>{t.signIn}</NavLink>
                <NavLink to={signInPath.replace("/sign-in", "/sign-up")}>{t.signUp}</NavLink>
              </>
            )}
            <button type="button" className="plain" lang={other} onClick={() => { setLanguage(other); }}>
              {other === "ko" ? "한국어" : "English"}
            </button>
          </nav>
        </div>
      </header>
      <main id="main" className="column" tabIndex={-1} ref={main}>
        {viewer?.banned && <p className="notice">{t.youAreBanned}</p>}
        <Outlet />
      </main>
      <footer className="column">
        <a href="/playground">{t.apiPlayground}</a>
      </footer>
      {/* Every page that is typed in or linked from outside has the key "default". */}
      <ScrollRestoration getKey={({ key, pathname, search }) => (key === "default" ? pathname + search : key)} />
    </>
  );
}

/** Moves the keyboard and screen readers to the new page, as a full page load would. */
function useFocusOnNavigation(): React.RefObject<HTMLElement | null> {
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  const shown = useRef(pathname);
  useEffect(() => {
    if (shown.current !== pathname) main.current?.focus({ preventScroll: true });
    shown.current = pathname;
  }, [pathname]);
  return main;
}

export function MembersOnly(): ReactNode {
  const { viewer, restart } = useSession();
  const signInPath = useSignInPath();
  if (viewer === undefined) return <Failure retry={restart} />;
  return viewer ? <Outlet /> : <Navigate to={signInPath} replace />;
}
