import { useState } from "react";
import { markGone, useIsGone } from "../api/facts";
import { graphql } from "../api/graphql";
import { useLive } from "../api/live";
import { type Loaded, queries, useLoaded } from "../api/read";
import type { Answer } from "../api/request";
import { useWantedPage } from "../lists/PageLinks";
import { type Comment, CommentFields } from "./operations";
import { readThread, type ThreadPage } from "./readThread";
import { insert, keepRows } from "./rows";

const CommentChanged = graphql(`
  subscription CommentChanged($id: ID!) { commentChanged(articleId: $id) { kind commentId comment { ...CommentFields } } }
`, [CommentFields]);

/** Past this many, the page is read again, and starts over at its usual length. */
const maxArrivals = 300;

interface Thread {
  query: Loaded<ThreadPage>;
  rows: Comment[];
  /** Those of the rows that no longer belong on this page. */
  kept: Comment[];
  /** Takes in the viewer's own comment, ahead of its message. */
  add: (comment: Comment) => void;
}

interface Options {
  isLive: boolean;
  /** The comment that the address names. */
  linked?: string;
  /** The comments that have an editor open. They stay, even if they are deleted or move to another page. */
  busy: string[];
}

/** A page of a thread, with each live change applied to it. Edits and placeholders come through `facts`. */
export function useThread(article: string, { isLive, linked, busy }: Options): Thread {
  const { page, edge } = useWantedPage();
  const isGone = useIsGone();
  const key = ["thread", article, page, edge, linked];
  const query = useLoaded(key, () => {
    // Only the first read looks for the linked comment. After that the page must not turn under its reader.
    const earlier = queries.getQueryData<Answer<ThreadPage>>(key)?.data;
    return earlier?.page && earlier.nodes.length > 0 ? readThread(article, earlier.page, edge) : readThread(article, page, edge, linked);
  }, { enabled: isLive });

  const [arrivals, setArrivals] = useState<{ comment: Comment; at: number }[]>([]);
  const read = query.data;
  const unread = arrivals.filter(({ at }) => !read || at >= read.at);
  const add = (comment: Comment): void => {
    const arrival = { comment, at: performance.now() };
    setArrivals((earlier) => [...earlier.slice(-2 * maxArrivals), arrival]);
    if (unread.length === maxArrivals) query.reload();
  };
  useLive(CommentChanged, isLive ? { id: article } : null, {
    onMessage: ({ commentChanged: { kind, commentId, comment } }) => {
      if (kind === "DELETED" && !comment) markGone(commentId);
      else if (kind === "CREATED" && comment) add(comment);
      else if (!comment) query.reload();
    },
    onStart: query.reload,
  });

  const current = unread.map(({ comment }) => comment)
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
    .reduce((rows, comment) => insert(rows, comment, { isFirst: !read?.hasPrevious, isLast: !read?.hasNext }), read?.nodes ?? []);
  const name = JSON.stringify(key);
  const [shown, setShown] = useState({ name, rows: current });
  const rows = read ? keepRows(current, shown.name === name ? shown.rows : [], (id) => id === linked || busy.includes(id)) : [];
  if (shown.name !== name || idsOf(shown.rows) !== idsOf(rows)) setShown({ name, rows });
  return { query, add, kept: rows.filter((row) => !current.includes(row)), rows: rows.filter(({ id }) => !isGone(id) || busy.includes(id)) };
}

function idsOf(rows: Comment[]): string {
  return rows.map(({ id }) => id).join();
}
