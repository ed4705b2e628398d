import { useEffect, useEffectEvent, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { reread } from "../api/read";
import { part, request } from "../api/request";
import { type Scrolled, useScroll } from "../lists/useScroll";
import { queueSizeKey } from "../moderation/QueueLink";
import { Person } from "../people/person";
import { ImageFields } from "../ui/Images";

// A comment's body can be null and an article's cannot, so the two may not share a name in one answer.
const QueueFields = graphql(`
  fragment QueueFields on QueueItem {
    postId held reportCount
    reports { reason note createdAt reporter { ...Person } }
    post {
      __typename
      ... on Article { id state version createdAt editedAt authorName author { ...Person } title bodyHtml locked pinned attachments { ...ImageFields } board { id slug name } }
      ... on Comment { id state version createdAt editedAt authorName author { ...Person } parentId commentHtml: bodyHtml article { id title excerpt board { id slug name } } }
    }
  }
`, [Person, ImageFields]);
export type QueueItem = ResultOf<typeof QueueFields> & { id: string };

const QueueQuery = graphql(`
  query Queue($after: String) { moderationQueue(after: $after) { nodes { ...QueueFields } pageInfo { hasNextPage endCursor } } }
`, [QueueFields]);

/** No subscription follows the queue. */
const pollInterval = 10_000;
const maxRemembered = 5000;

/** The queue, kept current. A post that joins it goes to the end, however old it is, so that no button moves under the pointer. */
export function useQueue(): Scrolled<QueueItem> {
  const list = useScroll("queue", async (after) => part(await request(QueueQuery, { after }), ({ moderationQueue: queue }) =>
    queue && { ...queue, nodes: queue.nodes.map((item) => ({ ...item, id: item.postId })) }));

  const poll = useEffectEvent(() => {
    if (!document.hidden && !list.isLoading) list.reload();
  });
  useEffect(() => {
    const timer = setInterval(poll, pollInterval);
    return () => { clearInterval(timer); };
  }, []);
  const size = list.data?.length;
  useEffect(() => { if (size !== undefined) void reread([queueSizeKey]); }, [size]);

  // A post that an undo brings back has its old place.
  const [order, setOrder] = useState<string[]>([]);
  const items = new Map(list.data?.map((item) => [item.id, item]));
  const added = [...items.keys()].filter((id) => !order.includes(id));
  if (added.length > 0) setOrder([...(order.length > maxRemembered ? order.filter((id) => items.has(id)) : order), ...added]);
  return { ...list, data: list.data && order.flatMap((id) => items.get(id) ?? []) };
}
