import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useIsGone } from "../api/facts";
import { graphql, type ResultOf } from "../api/graphql";
import { tabTitleOf } from "../articles/excerpt";
import { useText } from "../i18n";
import { Time } from "../ui/Time";

/** It has no author and no counts, so a board's page asks no other service for its pins. */
export const PinnedArticle = graphql(`fragment PinnedArticle on Article { id title excerpt createdAt }`);

export function Pins({ articles }: { articles: ResultOf<typeof PinnedArticle>[] }): ReactNode {
  const t = useText();
  const isGone = useIsGone();
  const shown = articles.filter(({ id }) => !isGone(id));
  return shown.length > 0 && (
    <ul className="panel pins" aria-label={t.pinned}>
      {shown.map((article) => (
        <li key={article.id}>
          <Link to={`/a/${article.id}`}>
            <span className="tag accent"><Pin />{t.pinned}</span>
            <bdi>{tabTitleOf(article) || t.untitled}</bdi>
            <span className="meta wide-only"><Time at={article.createdAt} /></span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
