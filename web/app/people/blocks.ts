// Whom the viewer blocks. The app reads the whole list, and not `viewerBlocks` of each author, so that lists of
// posts stay the same for every viewer, and so cheap.

import { useQuery } from "@tanstack/react-query";
import { graphql } from "../api/graphql";
import { queries } from "../api/read";
import { part, present, request } from "../api/request";
import { useSession } from "../session/session";
import { browserStorage } from "../storage";

const BlockedIds = graphql(`query BlockedIds($after: String) { blockedUsers(first: 100, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }`);

/** How soon a block that was made on another device shows on the next page. */
const staleTime = 60_000;
const maxBlocks = 1000;

async function readBlocks(earlier: string[] = [], after: string | null = null): Promise<string[]> {
  const { nodes, pageInfo } = part(await request(BlockedIds, { after }), (data) => data.blockedUsers).data;
  const ids = [...earlier, ...present(nodes).map(({ id }) => id)];
  return pageInfo.hasNextPage && ids.length < maxBlocks ? readBlocks(ids, pageInfo.endCursor) : ids;
}

// The browser keeps the last list, so that a blocked post does not flash up while the list is read, or show in an outage.
function recall(viewer: string): string[] {
  return (browserStorage.get(`blocks:${viewer}`) ?? []) as string[];
}

function remember(viewer: string, ids: string[]): string[] {
  browserStorage.set(`blocks:${viewer}`, ids.length > 0 ? ids : null);
  return ids;
}

export function forgetBlocks(): void {
  for (const key of browserStorage.keys("blocks:")) browserStorage.set(key, null);
}

/** Returns a test for whether the viewer blocks a user. */
export function useIsBlocked(): (user: { id: string } | null | undefined) => boolean {
  const viewer = useSession().viewer?.id ?? "";
  const { data } = useQuery({
    queryKey: ["blocks", viewer], queryFn: async () => remember(viewer, await readBlocks()), enabled: !!viewer, staleTime,
    initialData: () => recall(viewer), initialDataUpdatedAt: 0,
  });
  return (user) => !!user && data.includes(user.id);
}

/** Takes in a block or an unblock that the server has made. */
export async function noteBlock(viewer: string, user: string, isBlocked: boolean): Promise<void> {
  const queryKey = ["blocks", viewer];
  // A read that is on its way may be older than the change.
  await queries.cancelQueries({ queryKey });
  const others = (queries.getQueryData<string[]>(queryKey) ?? recall(viewer)).filter((id) => id !== user);
  queries.setQueryData(queryKey, remember(viewer, isBlocked ? [...others, user] : others));
  rereadBlocks();
}

export function rereadBlocks(): void {
  void queries.invalidateQueries({ queryKey: ["blocks"] });
}
