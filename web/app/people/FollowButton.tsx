import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql } from "../api/graphql";
import { useAction } from "../api/query";
import { useText } from "../i18n";
import { useSession, useSignInPath } from "../session";
import { Problem } from "../ui/states";

const Follow = graphql(`mutation Follow($id: ID!) { followUser(userId: $id) { user { id viewerFollows } } }`);
const Unfollow = graphql(`mutation Unfollow($id: ID!) { unfollowUser(userId: $id) { user { id viewerFollows } } }`);

export function FollowButton({ user }: { user: { id: string; viewerFollows: boolean | null } }): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const signInPath = useSignInPath();
  const { run, busy, error } = useAction();
  const { id, viewerFollows } = user;
  if (!viewer) return <Link className="button primary" to={signInPath}>{t.follow}</Link>;
  if (viewer.id === id || viewerFollows === null) return null;
  return (
    <>
      <button
        type="button" className={viewerFollows ? undefined : "primary"} aria-disabled={busy}
        onClick={() => { run((send) => (viewerFollows ? send(Unfollow, { id }) : send(Follow, { id }))); }}
      >
        {viewerFollows ? t.unfollow : t.follow}
      </button>
      <Problem error={error} />
    </>
  );
}
