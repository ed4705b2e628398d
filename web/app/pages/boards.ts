import { graphql } from "../api/graphql";

export const BoardFields = graphql(`fragment BoardFields on Board { id slug name description maxCommentDepth articleCount }`);

export const BoardQuery = graphql(`query Board($slug: String!) { board(slug: $slug) { ...BoardFields } }`, [BoardFields]);

export const BoardsQuery = graphql(`
  query Boards($after: String) {
    boards(first: 100, after: $after) { nodes { ...BoardFields } pageInfo { hasNextPage endCursor } }
  }
`, [BoardFields]);
