import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { type Loaded, useLoaded } from "../api/read";
import { type Answer, part, present, request } from "../api/request";
import { hueOf } from "../ui/hue";

export const BoardFields = graphql(`fragment BoardFields on Board { id slug name description maxCommentDepth articleCount readers writers archived position viewerCanPost }`);
export type Board = ResultOf<typeof BoardFields>;

export const BoardQuery = graphql(`query Board($slug: String!) { board(slug: $slug) { ...BoardFields } }`, [BoardFields]);

const BoardsQuery = graphql(`
  query Boards($after: String) { boards(first: 100, after: $after) { nodes { ...BoardFields } pageInfo { hasNextPage endCursor } } }
`, [BoardFields]);

const maxBoards = 2000;
/** The sidebar stays on the screen for as long as its tab is open. */
const rereadInterval = 5 * 60_000;

async function readBoards(earlier: Board[] = [], after: string | null = null): Promise<Answer<Board[]>> {
  const answer = part(await request(BoardsQuery, { after }), (data) => data.boards);
  const { nodes, pageInfo } = answer.data;
  const boards = [...earlier, ...present(nodes)];
  return pageInfo.hasNextPage && boards.length < maxBoards ? readBoards(boards, pageInfo.endCursor) : { ...answer, data: boards };
}

export const boardsKey = "boards";

export function useBoards(fresh = false): Loaded<Board[]> {
  return useLoaded([boardsKey, fresh], () => readBoards(), { fresh, refetchInterval: rereadInterval });
}

/** The colour by which a board is known everywhere. */
export function BoardMark({ slug }: { slug: string }): ReactNode {
  return <span className="board-mark" aria-hidden style={hueOf(slug)} />;
}

export function BoardName({ board }: { board: { slug: string; name: string } }): ReactNode {
  return <span className="board-name"><BoardMark slug={board.slug} /><bdi>{board.name}</bdi></span>;
}
