import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { useText } from "../i18n";

export const Person = graphql(`fragment Person on User { id handle displayName }`);
type Person = ResultOf<typeof Person>;

export function profilePath(user: { handle: string }): string {
  return `/u/${encodeURIComponent(user.handle)}`;
}

export function UserLink({ user }: { user: Person | null }): ReactNode {
  const t = useText();
  if (!user) return <span className="user">{t.unknown}</span>;
  // bdi keeps a right-to-left name from reordering what stands around it.
  return <Link className="user" to={profilePath(user)} title={`@${user.handle}`}><bdi>{user.displayName}</bdi></Link>;
}

const graphemes = new Intl.Segmenter();

/** The name's first character, on a colour that the handle always gets. */
export function Avatar({ user }: { user: Person | null }): ReactNode {
  const hue = Array.from(user?.handle ?? "").reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7);
  return (
    <span className="avatar" aria-hidden style={{ "--hue": hue } as React.CSSProperties}>
      {graphemes.segment(user?.displayName ?? "?").containing(0)?.segment.toUpperCase()}
    </span>
  );
}
