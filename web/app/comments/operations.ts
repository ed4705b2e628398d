import { graphql, type ResultOf } from "../api/graphql";
import { Person } from "../ui/user";

export const commentsPerPage = 50;

export function commentPath(article: string, comment: { id: string; pageNumber: number | null }): string {
  return `/a/${article}?page=${String(comment.pageNumber ?? 1)}#${comment.id}`;
}

export const CommentFields = graphql(`
  fragment CommentFields on Comment { id depth deleted body bodyHtml version createdAt editedAt author { ...Person } }
`, [Person]);
export type Comment = ResultOf<typeof CommentFields>;

export const ThreadQuery = graphql(`
  query Thread($id: ID!, $page: Int!, $size: Int!) {
    article(id: $id) { id commentPage(page: $page, size: $size) { nodes { ...CommentFields } links { pages hasNextBlock } } }
  }
`, [CommentFields]);

export const CommentQuery = graphql(`query Comment($id: ID!) { comment(id: $id) { ...CommentFields } }`, [CommentFields]);

export const CommentChanged = graphql(`
  subscription CommentChanged($id: ID!) { commentChanged(articleId: $id) { commentId } }
`);

export const CreateComment = graphql(`
  mutation CreateComment($input: CreateCommentInput!, $size: Int!) {
    createComment(input: $input) { comment { id pageNumber(size: $size) } }
  }
`);

export const UpdateComment = graphql(`
  mutation UpdateComment($input: UpdateCommentInput!) { updateComment(input: $input) { comment { ...CommentFields } } }
`, [CommentFields]);

export const DeleteComment = graphql(`mutation DeleteComment($id: ID!) { deleteComment(id: $id) { deletedId } }`);
