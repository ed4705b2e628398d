import { FileText, LogOut, Menu as MenuIcon, Moon, PenLine, Settings, Sun, User, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useMatch, useNavigate } from "react-router";
import { useAction } from "../api/write";
import { useText } from "../i18n";
import { QueueLink } from "../moderation/QueueLink";
import { Bell } from "../notifications/Bell";
import { Avatar, Name, profilePath } from "../people/person";
import { SearchBox } from "../search/SearchBox";
import { signOut } from "../session/account";
import { useRights, useSignInPath } from "../session/rights";
import { useSession, type Viewer } from "../session/session";
import { useStore } from "../store";
import { IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Menu } from "../ui/Menu";
import { setTheme, theme } from "../ui/theme";
import { toastError } from "../ui/Toast";
import { Brand } from "./Brand";
import { Sidebar } from "./Sidebar";

export function Header(): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const { mayWrite, isStaff } = useRights();
  const [signInPath, signUpPath] = [useSignInPath(), useSignInPath("/sign-up")];
  const slug = useMatch("/b/:slug/*")?.params.slug;
  const isDark = useStore(theme) === "dark";
  return (
    <header className="masthead">
      <div>
        <Drawer />
        <Brand />
        <SearchBox />
        {isStaff && <QueueLink />}
        {viewer && <Bell key={viewer.id} />}
        <IconButton label={t.darkTheme} aria-pressed={isDark} onClick={() => { setTheme(isDark ? "light" : "dark"); }}>{isDark ? <Sun /> : <Moon />}</IconButton>
        {mayWrite && <Link className="button primary wide-only" to={slug ? `/b/${slug}/new` : "/new"}><PenLine />{t.newArticle}</Link>}
        {viewer && <AccountMenu viewer={viewer} />}
        {viewer === null && (
          <>
            <Link className="button quiet" to={signInPath}>{t.signIn}</Link>
            <Link className="button primary wide-only" to={signUpPath}>{t.signUp}</Link>
          </>
        )}
      </div>
    </header>
  );
}

function Drawer(): ReactNode {
  const t = useText();
  const [isOpen, setOpen] = useState(false);
  const close = (): void => { setOpen(false); };
  return (
    <div className="narrow-only">
      <IconButton label={t.menu} aria-haspopup="dialog" onClick={() => { setOpen(true); }}><MenuIcon /></IconButton>
      {isOpen && (
        <Dialog kind="drawer" title={t.menu} onClose={close}>
          <IconButton label={t.close} onClick={close}><X /></IconButton>
          <Sidebar onLeave={close} />
        </Dialog>
      )}
    </div>
  );
}

function AccountMenu({ viewer }: { viewer: Viewer }): ReactNode {
  const t = useText();
  const navigate = useNavigate();
  const { run } = useAction(toastError);
  return (
    <div className="account">
      <Menu
        label={t.accountOf(viewer.handle)}
        items={[
          { label: t.profile, icon: <User />, onSelect: () => void navigate(profilePath(viewer)) },
          { label: t.drafts, icon: <FileText />, onSelect: () => void navigate("/drafts") },
          { label: t.settings, icon: <Settings />, onSelect: () => void navigate("/settings") },
          { label: t.signOut, icon: <LogOut />, onSelect: () => { run(signOut); } },
        ]}
      >
        <Avatar user={viewer} /><Name user={viewer} />
      </Menu>
    </div>
  );
}
