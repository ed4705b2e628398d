import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { type Loaded, reread } from "../api/read";
import { type Answer, present } from "../api/request";
import { isSeekingPlace } from "../place/place";
import { recallVisit, rememberVisit, useVisit } from "../place/visit";
import { readExpecting } from "./expected";

export interface Connection<Item> {
  nodes: (Item | null)[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface Scrolled<Item> extends Loaded<Item[]> {
  /** Absent at the list's end. */
  loadMore?: () => void;
  isLoading: boolean;
}

const maxPagesRestored = 100;
/** New rows push the reader's place down, perhaps past the pages that were open. */
const maxPagesSought = 3;

/**
 * A cursor list that grows. A new visit starts it over. Back and a reload read as many pages as were open,
 * each from the end of the one before, so that no row is repeated or dropped.
 */
export function useScroll<Item extends { id: string }>(name: string, read: (after: string | null) => Promise<Answer<Connection<Item>>>): Scrolled<Item> {
  const visit = useVisit();
  const queryKey = ["scroll", name, visit];
  const { data, error, isFetching, hasNextPage, fetchNextPage, isFetchNextPageError } = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => (pageParam ? read(pageParam) : readExpecting(name, () => read(null), (page) => page.data.nodes.map((item) => item?.id))),
    initialPageParam: null as string | null,
    getNextPageParam: ({ data: { pageInfo } }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
  });

  const pages = data?.pages.length ?? 0;
  const mayLoad = hasNextPage && !isFetching && !error;
  useEffect(() => {
    const open = Math.min(Number(recallVisit(visit, name) ?? 0), maxPagesRestored);
    const isSeeking = isSeekingPlace();
    if (pages > open && !isSeeking) rememberVisit(visit, name, pages);
    if (mayLoad && pages < open + (isSeeking ? maxPagesSought : 0)) void fetchNextPage();
  }, [visit, name, pages, mayLoad, fetchNextPage]);

  const loadMore = (): void => {
    if (!isFetching) void fetchNextPage();
  };
  const items = data?.pages.flatMap((page) => present(page.data.nodes));
  return {
    data: items && [...new Map(items.map((item) => [item.id, item])).values()],
    error: isFetching ? undefined : (error ?? data?.pages.find((page) => page.error)?.error),
    reload: isFetchNextPageError ? loadMore : () => void reread(queryKey),
    loadMore: hasNextPage ? loadMore : undefined,
    isLoading: isFetching,
  };
}
