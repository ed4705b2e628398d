import { learn } from "../api/facts";
import { graphql, type ResultOf } from "../api/graphql";
import { send } from "../api/write";
import { Person } from "../people/person";
import { unread } from "./unread";

const NotificationFields = graphql(`
  fragment NotificationFields on Notification {
    id kind action actorCount reason read createdAt
    actor { ...Person }
    post { __typename ... on Article { id title excerpt } ... on Comment { id bodyHtml article { id title excerpt } } }
  }
`, [Person]);
export type Notification = ResultOf<typeof NotificationFields>;

export const NotificationsQuery = graphql(`
  query Notifications($unreadOnly: Boolean!, $after: String) {
    notifications(unreadOnly: $unreadOnly, after: $after) { nodes { ...NotificationFields } pageInfo { hasNextPage endCursor } }
  }
`, [NotificationFields]);

const MarkRead = graphql(`mutation MarkRead($ids: [ID!]) { markNotificationsRead(ids: $ids) { unreadCount } }`);

/** Marks these as read, or without IDs all that there are. */
export async function markRead(ids?: string[]): Promise<void> {
  const before = unread.get();
  const { unreadCount } = (await send(MarkRead, { ids })).markNotificationsRead;
  learn(ids?.map((id) => ({ id, read: true })), { at: performance.now() });
  // A live count that has come meanwhile may be the newer.
  if (unread.get() === before) unread.set(unreadCount);
}
