import type { ReactNode } from "react";
import { Link } from "react-router";
import { learn, useCurrent } from "../api/facts";
import { graphql } from "../api/graphql";
import { send, useAction } from "../api/write";
import { useText } from "../i18n";
import { useRights, useSignInPath } from "../session/rights";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { toastError } from "../ui/Toast";
import { useIsBlocked } from "./blocks";

const Follow = graphql(`
  mutation Follow($id: ID!) { change: followUser(userId: $id) { user { id viewerFollows } } }
`);
const Unfollow = graphql(`
  mutation Unfollow($id: ID!) { change: unfollowUser(userId: $id) { user { id viewerFollows } } }
`);

interface Followed {
  id: string;
  viewerFollows: boolean | null;
  followerCount?: number | null;
}

export function FollowButton({ user, onChanged }: { user: Followed; onChanged?: () => void }): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const { mayWrite } = useRights();
  const signInPath = useSignInPath();
  const { run, busy } = useAction(toastError);
  const { id, viewerFollows, followerCount } = useCurrent(user);
  const isBlocked = useIsBlocked()(user);
  if (viewer === null) return <Link className="button primary" to={signInPath}>{t.follow}</Link>;
  if (!mayWrite || viewer?.id === id || viewerFollows === null || isBlocked) return null;

  const toggle = async (): Promise<void> => {
    await send(viewerFollows ? Unfollow : Follow, { id });
    // The server's count moves a moment after the follow, too late for the mutation's answer.
    if (typeof followerCount === "number") learn({ id, followerCount: Math.max(0, followerCount + (viewerFollows ? -1 : 1)) }, { at: performance.now() });
    onChanged?.();
  };
  return <Button className={viewerFollows ? undefined : "primary"} busy={busy} onPress={() => { run(toggle); }}>{viewerFollows ? t.unfollow : t.follow}</Button>;
}
