import type { ReactNode } from "react";
import { Navigate, useLocation } from "react-router";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { Missing } from "../ui/states";

const ImportedArticle = graphql(`query ImportedArticle($oldUrl: String!) { importedArticle(oldUrl: $oldUrl) { id } }`);

/** The server redirects an old forum's address only if guests see its article. For a member, this looks again. */
export function OldAddress(): ReactNode {
  const { pathname, search } = useLocation();
  const query = useRead(ImportedArticle, { oldUrl: pathname + search });
  const article = query.data?.importedArticle;
  return article ? <Navigate to={`/a/${article.id}`} replace /> : <Missing query={query} />;
}
