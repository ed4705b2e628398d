import type { ReactNode } from "react";
import { Navigate, useParams } from "react-router";
import { graphql } from "../api/graphql";
import { usePageQuery } from "../api/query";
import { commentPath, commentsPerPage } from "../comments/operations";
import { Loading, Missing } from "../ui/states";

const Locate = graphql(`
  query Locate($id: ID!, $size: Int!) { comment(id: $id) { id pageNumber(size: $size) article { id } } }
`);

/** A comment moves between pages as others come and go, so its link names only the comment. */
export function Permalink(): ReactNode {
  const { id = "" } = useParams();
  const query = usePageQuery(Locate, { id, size: commentsPerPage });
  const comment = query.data?.comment;
  if (query.stale) return <Loading />;
  return comment?.article ? <Navigate to={commentPath(comment.article.id, comment)} replace /> : <Missing query={query} />;
}
