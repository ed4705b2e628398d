import { Ban, Check, EyeOff, Flag, FolderInput, History, KeyRound, Lock, LockOpen, Pin, PinOff, ScrollText, ShieldCheck, UserCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { fault } from "../api/errors";
import { useText } from "../i18n";
import type { Person } from "../people/person";
import { useRights, useSignInPath } from "../session/rights";
import { useSession } from "../session/session";
import type { MenuItem } from "../ui/Dropdown";
import { Menu } from "../ui/Menu";
import { toastError } from "../ui/Toast";
import { isArticle, type Post } from "./post";

/** The code behind an item is loaded when the item is chosen. */
function onDemand<Module>(load: () => Promise<Module>): (task: (module: Module) => unknown) => () => void {
  return (task) => () => {
    load().catch(() => { throw fault("NO_SCRIPT"); }).then(task).catch(toastError);
  };
}

const asMember = onDemand(() => import("./tasks"));
const asStaff = onDemand(() => import("../staff/tasks"));

function logPath(user: Person): string {
  return `/staff/log?${new URLSearchParams({ user: user.handle }).toString()}`;
}

/** The menu of an article or a comment. `items` are those that only the post's own page can offer. */
export function PostMenu({ post, items = [] }: { post: Post; items?: (MenuItem | false)[] }): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const { isInvited, isStaff, outranks } = useRights();
  const navigate = useNavigate();
  const signInPath = useSignInPath();
  const { id, state, author, locked, pinned } = post;
  const isOwn = !!viewer && viewer.id === author?.id;
  const mayArrange = isStaff && isArticle(id) && state === "LIVE";
  return (
    <Menu
      label={t.moreActions}
      items={[
        ...items.filter((item) => item && !item.isDanger),
        isInvited && !isOwn && state === "LIVE" && { label: t.report, icon: <Flag />, onSelect: viewer ? asMember((tasks) => { tasks.report(id); }) : () => void navigate(signInPath) },
        (isOwn || isStaff) && !!post.editedAt && { label: t.history, icon: <History />, onSelect: asMember((tasks) => { tasks.showHistory(id); }) },
        isStaff && state === "HELD" && { label: t.approve, icon: <Check />, onSelect: asStaff((tasks) => tasks.approve([post])) },
        mayArrange && { label: pinned ? t.unpin : t.pin, icon: pinned ? <PinOff /> : <Pin />, onSelect: asStaff((tasks) => tasks.setPinned(id, !pinned)) },
        mayArrange && { label: locked ? t.unlock : t.lock, icon: locked ? <LockOpen /> : <Lock />, onSelect: asStaff((tasks) => tasks.setLocked(id, !locked)) },
        mayArrange && { label: t.move, icon: <FolderInput />, onSelect: asStaff((tasks) => { tasks.move(id, post.board?.id); }) },
        isStaff && state !== "HIDDEN" && { label: t.hide, icon: <EyeOff />, onSelect: asStaff((tasks) => { tasks.hide([id]); }) },
        isStaff && state === "HIDDEN" && !!author && { label: t.showInLog, icon: <ScrollText />, onSelect: () => void navigate(logPath(author)) },
        ...items.filter((item) => item && item.isDanger),
        !!author && outranks(author.role) && { label: t.banAuthor, icon: <Ban />, isDanger: true, onSelect: asStaff((tasks) => { tasks.ban([author]); }) },
      ]}
    />
  );
}

/** What staff may do to a user. Others get no menu. */
export function UserMenu({ user }: { user: Person & { banned: boolean | null } }): ReactNode {
  const t = useText();
  const { isAdmin, isStaff, outranks } = useRights();
  const navigate = useNavigate();
  return (
    <Menu
      label={t.moderateUser(user.handle)}
      items={[
        isStaff && { label: t.showInLog, icon: <ScrollText />, onSelect: () => void navigate(logPath(user)) },
        isAdmin && { label: t.changeRole, icon: <ShieldCheck />, onSelect: asStaff((tasks) => { tasks.changeRole(user); }) },
        isAdmin && outranks(user.role) && { label: t.makeResetLink, icon: <KeyRound />, onSelect: asStaff((tasks) => { tasks.makeResetLink(user); }) },
        outranks(user.role) && !!user.banned && { label: t.unban, icon: <UserCheck />, onSelect: asStaff((tasks) => tasks.liftBans([user])) },
        outranks(user.role) && { label: t.ban, icon: <Ban />, isDanger: true, onSelect: asStaff((tasks) => { tasks.ban([user]); }) },
      ]}
    />
  );
}
