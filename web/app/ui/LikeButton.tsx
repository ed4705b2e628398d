import { type ReactNode, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { useText } from "../i18n";
import { useRights, useSignInPath } from "../session/rights";
import { Button } from "./Button";
import { Count } from "./Count";
import { toastError } from "./Toast";

interface Liked {
  likeCount: number | null;
  viewerHasLiked: boolean | null;
}

interface Props {
  post: Liked;
  /** The post takes no likes, so only its count is shown. */
  isClosed?: boolean;
  setLiked: (liked: boolean) => Promise<unknown>;
}

/** It shows a press at once, and the server's word once that has come. Presses in between are sent in turn. */
export function LikeButton({ post, isClosed, setLiked }: Props): ReactNode {
  const t = useText();
  const { mayWrite, isInvited } = useRights();
  const navigate = useNavigate();
  const signInPath = useSignInPath();
  const [assumed, setAssumed] = useState<Liked>();
  const wanted = useRef<boolean>(null);
  const { likeCount, viewerHasLiked } = assumed ?? post;

  const toggle = async (): Promise<void> => {
    const isSending = wanted.current !== null;
    wanted.current = !viewerHasLiked;
    setAssumed({ viewerHasLiked: !viewerHasLiked, likeCount: likeCount === null ? null : Math.max(0, likeCount + (viewerHasLiked ? -1 : 1)) });
    if (isSending) return;
    try {
      for (let sent: boolean | undefined; sent !== wanted.current;) await setLiked(sent = wanted.current);
    } catch (error) {
      toastError(error);
    }
    wanted.current = null;
    setAssumed(undefined);
  };
  const count = <Count of="likes" value={likeCount} />;
  if (!isInvited || isClosed) return count;
  return <Button className="quiet like" title={t.like} aria-pressed={!!viewerHasLiked} onPress={() => void (mayWrite ? toggle() : navigate(signInPath))}>{count}</Button>;
}
