import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useCurrent } from "../api/facts";
import { graphql, type ResultOf } from "../api/graphql";
import { useText } from "../i18n";
import { hueOf } from "../ui/hue";
import { Ornament } from "../ui/Images";

export const Person = graphql(`fragment Person on User { id handle displayName role avatarUrl }`);
/** The session does not ask for the viewer's avatar, which comes through `facts`. */
export type Person = Omit<ResultOf<typeof Person>, "avatarUrl"> & { avatarUrl?: string | null };

export function profilePath(user: { handle: string }): string {
  return `/u/${encodeURIComponent(user.handle)}`;
}

/** Anyone can take any display name, so the handle is always beside it. */
export function Name({ user: given }: { user: Person | null }): ReactNode {
  const t = useText();
  const user = useCurrent(given);
  if (!user) return <span className="name">{t.unknown}</span>;
  // bdi keeps a right-to-left name from reordering what stands around it.
  return (
    <span className="name">
      {user.displayName !== user.handle && <><bdi className="display-name">{user.displayName}</bdi>{" "}</>}
      <span className="handle">@<bdi>{user.handle}</bdi></span>
      <StaffBadge role={user.role} />
    </span>
  );
}

/** No text can look like it: it has a ground and a drawing of its own. */
export function StaffBadge({ role }: { role: Person["role"] }): ReactNode {
  const t = useText();
  return role !== "MEMBER" && <>{" "}<span className="badge" title={t.roles[role]}><ShieldCheck /><span>{t.roles[role]}</span></span></>;
}

export function UserLink({ user }: { user: Person | null }): ReactNode {
  return user ? <Link className="user" to={profilePath(user)}><Name user={user} /></Link> : <Name user={null} />;
}

const graphemes = new Intl.Segmenter();

/** The user's picture, or else the name's initial, on a colour that the handle always gets. */
export function Avatar({ user: given }: { user: Person | null }): ReactNode {
  const user = useCurrent(given);
  return (
    <span className="avatar" aria-hidden style={hueOf(user?.handle ?? "")}>
      {graphemes.segment(user?.displayName ?? "?").containing(0)?.segment.toUpperCase()}
      <Ornament url={user?.avatarUrl} />
    </span>
  );
}
