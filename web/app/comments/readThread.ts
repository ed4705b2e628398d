import { graphql } from "../api/graphql";
import { type Answer, part, present, request } from "../api/request";
import { byNumber, type Edge, type NumberedPage } from "../lists/PageLinks";
import { type Comment, CommentFields, commentsPerPage as size, Locate } from "./operations";

const ThreadQuery = graphql(`
  query Thread($id: ID!, $page: Int!, $size: Int!) {
    article(id: $id) { id commentPage(page: $page, size: $size) { nodes { ...CommentFields } links { pages hasNextBlock } } }
  }
`, [CommentFields]);

export type ThreadPage = NumberedPage<Comment> & { at: number };

async function readNumbered(id: string, page: number): Promise<Answer<ThreadPage>> {
  const answer = part(await request(ThreadQuery, { id, page, size }), (data) => data.article?.commentPage);
  return { ...answer, data: { ...byNumber(page, present(answer.data.nodes), answer.data.links), at: answer.at } };
}

async function pageOf(id: string, pageSize: number): Promise<number | null | undefined> {
  return (await request(Locate, { id, size: pageSize })).data.comment?.pageNumber;
}

/** Reads a page of a thread: the comments beside an edge, or the page that a linked comment is on now, or else the one with that number. */
export async function readThread(article: string, page: number, edge?: Edge, linked?: string): Promise<Answer<ThreadPage>> {
  // On pages of one comment, a comment's page is its position.
  let position: number | null | undefined;
  for (const id of edge ? [edge.id, ...edge.spares] : []) position ??= await pageOf(id, 1);
  if (position && edge?.direction === "next") return readRange(article, page, position, position + size);
  if (position && position > 1) return readRange(article, page, Math.max(0, position - 1 - size), position - 1);

  const answer = await readNumbered(article, page);
  if (!linked || answer.data.nodes.some(({ id }) => id === linked)) return answer;
  const moved = await pageOf(linked, size);
  return moved ? readNumbered(article, moved) : answer;
}

async function readRange(article: string, page: number, start: number, end: number): Promise<Answer<ThreadPage>> {
  const first = Math.floor(start / size) + 1;
  const skipped = (first - 1) * size;
  const [head, tail] = await Promise.all([readNumbered(article, first), end > first * size ? readNumbered(article, first + 1) : undefined]);
  const both = [...new Map([...head.data.nodes, ...(tail?.data.nodes ?? [])].map((comment) => [comment.id, comment])).values()];
  return {
    ...head,
    data: {
      page, at: head.at,
      nodes: both.slice(start - skipped, end - skipped),
      links: (tail && first < page ? tail : head).data.links,
      hasNext: both.length > end - skipped || (tail ?? head).data.hasNext,
      hasPrevious: start > 0,
    },
  };
}
