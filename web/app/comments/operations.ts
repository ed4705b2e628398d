import { markGone } from "../api/facts";
import { graphql, type ResultOf } from "../api/graphql";
import { type Answer, request } from "../api/request";
import { send } from "../api/write";
import { createOnce, type Saved } from "../drafts/sending";
import type { Draft } from "../drafts/store";
import { Person } from "../people/person";

export const commentsPerPage = 50;

export const CommentFields = graphql(`
  fragment CommentFields on Comment {
    id parentId depth deleted state bodyHtml version createdAt editedAt likeCount viewerHasLiked viewerCanEdit viewerCanDelete authorName author { ...Person }
  }
`, [Person]);
export type Comment = ResultOf<typeof CommentFields>;

export const CommentQuery = graphql(`query Comment($id: ID!) { comment(id: $id) { ...CommentFields } }`, [CommentFields]);

export const Locate = graphql(`query Locate($id: ID!, $size: Int!) { comment(id: $id) { id pageNumber(size: $size) article { id } } }`);

const CommentSource = graphql(`query CommentSource($id: ID!) { comment(id: $id) { id body version } }`);

const CreateComment = graphql(`
  mutation CreateComment($input: CreateCommentInput!) { createComment(input: $input) { comment { ...CommentFields } } }
`, [CommentFields]);
const UpdateComment = graphql(`
  mutation UpdateComment($input: UpdateCommentInput!) { updateComment(input: $input) { comment { ...CommentFields } } }
`, [CommentFields]);
const DeleteComment = graphql(`
  mutation DeleteComment($id: ID!) { deleteComment(id: $id) { placeholder { ...CommentFields } } }
`, [CommentFields]);
const LikeComment = graphql(`mutation LikeComment($id: ID!) { change: likeComment(commentId: $id) { comment { id likeCount viewerHasLiked } } }`);
const UnlikeComment = graphql(`mutation UnlikeComment($id: ID!) { change: unlikeComment(commentId: $id) { comment { id likeCount viewerHasLiked } } }`);

export async function readCommentSource(id: string): Promise<Answer<Saved | null>> {
  const answer = await request(CommentSource, { id });
  const { comment } = answer.data;
  return { ...answer, data: typeof comment?.body === "string" ? { fields: { body: comment.body }, version: comment.version } : null };
}

/** Returns the comment, unless it was posted but cannot be read just now. */
export function postComment(draft: Draft, body: string, articleId: string, parent?: string): Promise<Comment | null> {
  return createOnce(draft, { body, parentId: parent ?? "" }, {
    deletedReason: "NO_COMMENT",
    create: async ({ body = "", parentId = parent }, idempotencyKey) =>
      (await send(CreateComment, { input: { articleId, parentId: parentId === "" ? null : parentId, body, idempotencyKey } })).createComment.comment,
    read: readCommentSource,
    amend: (id, _, version) => updateComment(id, body, version),
  });
}

export async function updateComment(id: string, body: string, expectedVersion: number): Promise<Comment | null> {
  return (await send(UpdateComment, { input: { id, body, expectedVersion } })).updateComment.comment;
}

export async function deleteComment(id: string): Promise<void> {
  if (!(await send(DeleteComment, { id })).deleteComment.placeholder) markGone(id);
}

export function setCommentLiked(id: string, liked: boolean): Promise<unknown> {
  return send(liked ? LikeComment : UnlikeComment, { id });
}
