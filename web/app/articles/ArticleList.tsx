import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { useLiveCounts } from "../api/live";
import { useText } from "../i18n";
import { Time } from "../ui/Time";
import { Avatar, Person, UserLink } from "../ui/user";
import { Count, LikeButton } from "./counts";
import { excerptOf } from "./excerpt";

export const ArticleSummary = graphql(`
  fragment ArticleSummary on Article {
    id title excerpt createdAt likeCount commentCount viewCount viewerHasLiked
    author { ...Person }
    board { id slug name }
  }
`, [Person]);
export type ArticleSummary = ResultOf<typeof ArticleSummary>;

export function BoardLink({ board }: { board: ArticleSummary["board"] }): ReactNode {
  return board && <Link className="tag" to={`/b/${board.slug}`}>{board.name}</Link>;
}

/** The articles with live counts, less those that are deleted while they show. */
function useLiveArticles(articles: ArticleSummary[]): ArticleSummary[] {
  const [deleted, setDeleted] = useState<string[]>([]);
  useLiveCounts(articles.map((article) => article.id), (id) => { setDeleted((earlier) => [...earlier, id]); });
  return articles.filter((article) => !deleted.includes(article.id));
}

/** A dense list to scan. A ranked one is numbered, and names each article's board. */
export function ArticleRows({ articles, ranked }: { articles: ArticleSummary[]; ranked?: boolean }): ReactNode {
  const t = useText();
  return (
    <ol className={ranked ? "rows ranked" : "rows"}>
      {useLiveArticles(articles).map((article) => (
        <li key={article.id}>
          <Link className="headline" dir="auto" to={`/a/${article.id}`}>{article.title ?? (excerptOf(article) || t.untitled)}</Link>
          <span className="meta byline">
            {ranked && <BoardLink board={article.board} />}
            <UserLink user={article.author} />
            <Time at={article.createdAt} />
          </span>
          <span className="meta counts">
            <Count of="likes" value={article.likeCount} />
            <Count of="comments" value={article.commentCount} />
            <Count of="views" value={article.viewCount} />
          </span>
        </li>
      ))}
    </ol>
  );
}

/** A list to read, as on a timeline. */
export function ArticleCards({ articles }: { articles: ArticleSummary[] }): ReactNode {
  const t = useText();
  return useLiveArticles(articles).map((article) => (
    <article key={article.id} className="card">
      <Avatar user={article.author} />
      <div>
        <div className="meta">
          <UserLink user={article.author} />
          <Time at={article.createdAt} />
          <BoardLink board={article.board} />
        </div>
        <Link className="teaser" dir="auto" to={`/a/${article.id}`}>
          {article.title && <strong>{article.title}</strong>}
          <span>{excerptOf(article) || t.untitled}</span>
        </Link>
        <div className="meta">
          <LikeButton article={article} />
          <Count of="comments" value={article.commentCount} />
          <Count of="views" value={article.viewCount} />
        </div>
      </div>
    </article>
  ));
}
