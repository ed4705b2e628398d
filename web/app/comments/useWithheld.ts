import { useEffect, useEffectEvent } from "react";
import { useIsGone } from "../api/facts";
import { useRead } from "../api/read";
import { isWithheld } from "../moderation/post";
import { useSession } from "../session/session";
import { type Comment, CommentQuery } from "./operations";

/**
 * Looks for a comment that its thread does not have. One that is held or hidden is in no thread, but its
 * author and staff get it by its ID. The result is undefined until that is known.
 */
export function useWithheld(id: string | undefined): Comment | null | undefined {
  const { viewer } = useSession();
  const enabled = !!id && !!viewer;
  const query = useRead(CommentQuery, { id: id ?? "" }, { enabled, fresh: true });
  // The message of a hide is that of a delete, and it may come after the read. Only another read tells them apart.
  const isSaidGone = useIsGone()(id ?? "") && enabled;
  const reload = useEffectEvent(query.reload);
  useEffect(() => { if (isSaidGone) reload(); }, [isSaidGone]);
  if (!enabled || query.error) return null;
  return query.data && (isWithheld(query.data.comment) ? query.data.comment : null);
}
