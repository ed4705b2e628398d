import { type ApolloClient, gql, type TypedDocumentNode } from "@apollo/client";

const Counts: TypedDocumentNode<{ articleCounts: { articleId: string; deleted: boolean } }, { ids: string[] }> = gql`
  subscription Counts($ids: [ID!]!) {
    articleCounts(articleIds: $ids) { articleId deleted article { id likeCount commentCount } }
  }
`;

export function watchCounts(client: ApolloClient, ids: string[]) {
  return client.subscribe({ query: Counts, variables: { ids } }).subscribe(({ data }) => {
    if (!data?.articleCounts.deleted) return;
    client.cache.evict({ id: client.cache.identify({ __typename: "Article", id: data.articleCounts.articleId }) });
  });
}
