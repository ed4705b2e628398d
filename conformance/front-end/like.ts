import { type ApolloClient, gql } from "@apollo/client";

import type { Article } from "./list.ts";

const Like = gql`
  mutation Like($id: ID!) { result: likeArticle(articleId: $id) { article { id likeCount viewerHasLiked } } }
`;
const Unlike = gql`
  mutation Unlike($id: ID!) { result: unlikeArticle(articleId: $id) { article { id likeCount viewerHasLiked } } }
`;

export async function toggleLike(client: ApolloClient, { id, likeCount, viewerHasLiked }: Article): Promise<void> {
  const guess = likeCount === null ? null : likeCount + (viewerHasLiked ? -1 : 1);
  const article = { __typename: "Article", id, likeCount: guess, viewerHasLiked: !viewerHasLiked };
  await client.mutate({
    mutation: viewerHasLiked ? Unlike : Like,
    variables: { id },
    optimisticResponse: { result: { __typename: "LikePayload", article } },
  });
}
