import { type ApolloClient, gql, type TypedDocumentNode } from "@apollo/client";

export interface Article {
  id: string;
  title: string | null;
  likeCount: number | null;
  commentCount: number | null;
  viewerHasLiked: boolean | null;
}

interface Page {
  edges: { node: Article | null }[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

type Order = "NEWEST" | "ACTIVE";

const Latest: TypedDocumentNode<{ latestArticles: Page | null }, { order: Order; after?: string | null }> = gql`
  query Latest($order: ArticleOrder!, $after: String) {
    latestArticles(first: 20, after: $after, order: $order) {
      edges { node { id title likeCount commentCount viewerHasLiked } }
      pageInfo { hasNextPage endCursor }
    }
  }
`;

export function showLatest(client: ApolloClient, order: Order, render: (articles: Article[]) => void) {
  const query = client.watchQuery({ query: Latest, variables: { order }, errorPolicy: "all" });
  let pageInfo: Page["pageInfo"] | undefined;
  const watching = query.subscribe((result) => {
    if (result.dataState !== "complete" || !result.data.latestArticles) return;
    pageInfo = result.data.latestArticles.pageInfo;
    render(result.data.latestArticles.edges.flatMap(({ node }) => node ?? []));
  });
  async function loadMore() {
    if (pageInfo?.hasNextPage) await query.fetchMore({ variables: { after: pageInfo.endCursor } });
  }
  return { watching, loadMore };
}
