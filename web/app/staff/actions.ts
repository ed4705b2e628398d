// The writes of staff that the log keeps, and that can be undone.

import { isInDoubt } from "../api/errors";
import { graphql, type ResultOf } from "../api/graphql";
import { request, serverNow } from "../api/request";
import { send } from "../api/write";
import { session } from "../session/session";

export const ActionFields = graphql(`
  fragment ActionFields on ModerationAction { id kind postIds reason until hidesPosts finished progress undoneAt }
`);
export type Action = ResultOf<typeof ActionFields>;

const HidePosts = graphql(`mutation HidePosts($input: HidePostsInput!) { hidePosts(input: $input) { action { ...ActionFields } } }`, [ActionFields]);
const BanUser = graphql(`mutation BanUser($input: BanUserInput!) { banUser(input: $input) { action { ...ActionFields } } }`, [ActionFields]);
const Undo = graphql(`mutation Undo($id: ID!) { undoModeration(id: $id) { action { ...ActionFields } } }`, [ActionFields]);
const RecentActions = graphql(`
  query RecentActions($userId: ID) { moderationLog(userId: $userId, first: 100) { nodes { ...ActionFields actor { id } } } }
`, [ActionFields]);

const day = 24 * 60 * 60_000;

/** The API takes this many posts at once. */
const batchSize = 100;

export function inBatches<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / batchSize) }, (_, index) => items.slice(index * batchSize, (index + 1) * batchSize));
}

interface Attempt {
  /** Names the action, so that a retry is known as one. */
  key: string;
  userId?: string;
  take: () => Promise<Action | null>;
  matches: (action: Action) => boolean;
}

/** The last attempt whose answer was lost. */
let inDoubt: string | undefined;

/**
 * Each hide or ban is a new action, and to undo one would leave its twin in force. So after a lost answer, the
 * log says whether to send it again.
 */
async function takeOnce({ key, userId, take, matches }: Attempt): Promise<Action | null> {
  const findTaken = async (): Promise<Action | undefined> => {
    const log = (await request(RecentActions, { userId })).data.moderationLog?.nodes;
    const taken = log?.find((action) => action.actor?.id === session.get().writer?.id && !action.undoneAt && matches(action));
    if (taken) inDoubt = undefined;
    return taken;
  };
  const earlier = inDoubt === key ? await findTaken() : undefined;
  if (earlier) return earlier;
  try {
    return await take();
  } catch (error) {
    if (!isInDoubt(error)) throw error;
    inDoubt = key;
    const taken = await findTaken().catch(() => undefined);
    if (!taken) throw error;
    return taken;
  }
}

export function hidePosts(postIds: string[], reason: string | null): Promise<Action | null> {
  return takeOnce({
    key: postIds.join(),
    take: async () => (await send(HidePosts, { input: { postIds, reason } })).hidePosts.action,
    matches: (action) => action.kind === "HIDE" && postIds.every((id) => action.postIds.includes(id)),
  });
}

export interface Ban {
  reason: string | null;
  /** Null for no end. */
  days: number | null;
  hidePosts: boolean;
}

export function banUser(userId: string, { reason, days, hidePosts }: Ban): Promise<Action | null> {
  const end = days === null ? null : serverNow() + days * day;
  return takeOnce({
    key: userId, userId,
    take: async () => (await send(BanUser, { input: { userId, reason, hidePosts, until: end === null ? null : new Date(end).toISOString() } })).banUser.action,
    // A retry counts its days from a little later than the first try did.
    matches: ({ kind, hidesPosts, until }) => kind === "BAN" && hidesPosts === hidePosts && (end === null ? !until : Math.abs(Date.parse(until ?? "") - end) < day / 2),
  });
}

export async function undoAction(id: string): Promise<Action | null> {
  return (await send(Undo, { id })).undoModeration.action;
}
