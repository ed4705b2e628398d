import { graphql } from "../api/graphql";
import { type Answer, part, present, request } from "../api/request";
import { ArticleRow } from "../articles/operations";
import { readExpecting } from "../lists/expected";
import { byNumber, type Edge, type NumberedPage } from "../lists/PageLinks";

const ByNumber = graphql(`
  query BoardPage($slug: String!, $page: Int!) {
    board(slug: $slug) { id articlePage(page: $page) { nodes { ...ArticleRow } links { pages hasNextBlock } } }
  }
`, [ArticleRow]);

const Beside = graphql(`
  query BoardPageBeside($slug: String!, $page: Int!, $edge: ID!, $side: Side!, $size: Int!) {
    board(slug: $slug) {
      id
      articlePage(page: $page) { links { pages hasNextBlock } }
      articlesBeside(articleId: $edge, side: $side, first: $size) { nodes { ...ArticleRow } pageInfo { hasNextPage } }
    }
  }
`, [ArticleRow]);

const pageSize = 30;
/** Going back to the first page also brings what has been posted above it since. */
const firstPageSize = 100;

type Page = Answer<NumberedPage<ArticleRow>>;

export async function readPage(slug: string, page: number, edge?: Edge): Promise<Page> {
  const beside = edge && (await readBeside(slug, page, edge));
  // Nothing is left above the edge, which makes it the top of the board.
  if (beside && (edge.direction === "next" || beside.data.nodes.length > 0)) return beside;
  if (page > 1 && !beside) return readNumbered(slug, page);
  return readExpecting(`board ${slug}`, () => readNumbered(slug, 1), ({ data }) => data.nodes.map(({ id }) => id));
}

async function readNumbered(slug: string, page: number): Promise<Page> {
  const answer = part(await request(ByNumber, { slug, page }), (data) => data.board?.articlePage);
  return { ...answer, data: byNumber(page, present(answer.data.nodes), answer.data.links) };
}

async function readBeside(slug: string, page: number, { id, direction }: Edge): Promise<Page> {
  const isNext = direction === "next";
  const answer = await request(Beside, { slug, page, edge: id, side: isNext ? "OLDER" : "NEWER", size: page === 1 ? firstPageSize : pageSize });
  const { nodes, pageInfo: { hasNextPage: hasMore } } = part(answer, (data) => data.board?.articlesBeside).data;
  const { links } = part(answer, (data) => data.board?.articlePage).data;
  return { ...answer, data: { page, links, nodes: isNext ? present(nodes) : present(nodes).reverse(), hasNext: hasMore || !isNext, hasPrevious: hasMore || isNext } };
}
