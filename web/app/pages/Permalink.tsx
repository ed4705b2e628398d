import type { ReactNode } from "react";
import { Navigate, useParams } from "react-router";
import { graphql } from "../api/graphql";
import { useLoaded } from "../api/read";
import { type Answer, request } from "../api/request";
import { commentsPerPage, Locate } from "../comments/operations";
import { KeptText } from "../drafts/DraftNotices";
import { Missing } from "../ui/states";

const ArticleOfComment = graphql(`query ArticleOfComment($id: ID!) { articleOfComment(commentId: $id) { id } }`);

async function locate(id: string): Promise<Answer<{ path?: string }>> {
  const answer = await request(Locate, { id, size: commentsPerPage });
  const { comment } = answer.data;
  const article = comment?.article ?? (await request(ArticleOfComment, { id })).data.articleOfComment;
  const page = comment?.pageNumber ? `?page=${String(comment.pageNumber)}` : "";
  return { ...answer, data: { path: article ? `/a/${article.id}${page}#${id}` : undefined } };
}

/** A comment moves between pages as others come and go, so its link names only the comment. */
export function Permalink(): ReactNode {
  const { id = "" } = useParams();
  const query = useLoaded(["permalink", id], () => locate(id), { fresh: true });
  if (query.data?.path) return <Navigate to={query.data.path} replace />;
  return <><Missing query={query} />{(query.data ?? query.error) && <KeptText path={`/c/${id}`} />}</>;
}
