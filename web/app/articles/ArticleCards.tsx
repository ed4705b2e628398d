import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { Link } from "react-router";
import { useCurrent, useIsGone } from "../api/facts";
import { BoardName } from "../boards/boards";
import { useText } from "../i18n";
import { PostMenu } from "../moderation/menus";
import { Author } from "../people/Author";
import { Folded, useIsFolded } from "../people/Folded";
import { Avatar } from "../people/person";
import { Count } from "../ui/Count";
import { Images } from "../ui/Images";
import { LikeButton } from "../ui/LikeButton";
import { Markdown } from "../ui/Markdown";
import { Time } from "../ui/Time";
import { LiveCounts } from "./LiveCounts";
import { setArticleLiked, type WholeArticle } from "./operations";

/** A list to read, as on a timeline. */
export function ArticleCards({ articles, reload }: { articles: WholeArticle[]; reload: () => void }): ReactNode {
  const isGone = useIsGone();
  return (
    <>
      <LiveCounts articles={articles} onGap={reload} />
      {articles.map((article) => !isGone(article.id) && <Card key={article.id} article={article} />)}
    </>
  );
}

function Card({ article: given }: { article: WholeArticle }): ReactNode {
  const article = useCurrent(given);
  const path = `/a/${article.id}`;
  const isFolded = useIsFolded(article);
  if (article.state !== "LIVE") return null;
  if (isFolded) return <article className="card" data-place={article.id}><Folded id={article.id} /></article>;
  return (
    <article className="card" data-place={article.id}>
      <Avatar user={article.author} />
      <header className="meta">
        <Author post={article} isLink />
        <Link to={path}><Time at={article.createdAt} /></Link>
      </header>
      <div className="stack close">
        {article.title && <h2><Link className="headline" dir="auto" to={path}>{article.title}</Link></h2>}
        <Opening html={article.bodyHtml} path={path} />
        <Images images={article.attachments} isInList />
        <div className="meta actions">
          <LikeButton post={article} setLiked={(liked) => setArticleLiked(article.id, liked)} />
          <Link className="button quiet" to={`${path}#comments`}><Count of="comments" value={article.commentCount} /></Link>
          <Count of="views" value={article.viewCount} />
          {article.board && <Link className="button quiet end" to={`/b/${article.board.slug}`}><BoardName board={article.board} /></Link>}
          <PostMenu post={article} />
        </div>
      </div>
    </article>
  );
}

/** A body, cut off at a height. */
export function Opening({ html, path }: { html: string; path: string }): ReactNode {
  const t = useText();
  const frame = useRef<HTMLDivElement>(null);
  const [isCut, setCut] = useState(false);
  useLayoutEffect(() => {
    if (frame.current) setCut(frame.current.scrollHeight > frame.current.clientHeight + 1);
  }, [html]);
  return (
    <>
      <div ref={frame} className={isCut ? "opening cut" : "opening"}><Markdown html={html} /></div>
      {isCut && <Link className="read-on" to={path}>{t.readOn}</Link>}
    </>
  );
}
