import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useCurrent, useIsGone } from "../api/facts";
import { BoardName } from "../boards/boards";
import { useText } from "../i18n";
import { Author } from "../people/Author";
import { Folded, useIsFolded } from "../people/Folded";
import { Avatar } from "../people/person";
import { Count } from "../ui/Count";
import { Ornament } from "../ui/Images";
import { Time } from "../ui/Time";
import { excerptOf } from "./excerpt";
import { LiveCounts } from "./LiveCounts";
import type { ArticleRow } from "./operations";
import { useCommentsSeen } from "./seen";

interface Props {
  articles: ArticleRow[];
  reload: () => void;
  showBoards?: boolean;
}

/** A dense list to scan. */
export function ArticleRows({ articles, reload, showBoards }: Props): ReactNode {
  const isGone = useIsGone();
  return (
    <ol className="rows">
      <LiveCounts articles={articles} onGap={reload} />
      {articles.map((article) => !isGone(article.id) && <Row key={article.id} article={article} showBoard={showBoards} />)}
    </ol>
  );
}

function Row({ article: given, showBoard }: { article: ArticleRow; showBoard?: boolean }): ReactNode {
  const t = useText();
  const article = useCurrent(given);
  const seen = useCommentsSeen(article.id);
  const newComments = seen === undefined ? 0 : (article.commentCount ?? 0) - seen;
  if (useIsFolded(article)) return <li data-place={article.id}><Folded id={article.id} /></li>;
  return (
    <li className={seen === undefined ? "unread" : "read"} data-place={article.id}>
      <Avatar user={article.author} />
      <div className="subject">
        <Link className="headline" dir="auto" to={`/a/${article.id}`}>{article.title ?? (excerptOf(article) || t.untitled)}</Link>
        <span className="unseen">{seen === undefined ? t.unread : t.read}</span>
        {article.locked && <span className="sign"><Lock /><span className="unseen">{t.locked}</span></span>}
        {newComments > 0 && <span className="tag accent">{t.newComments(newComments)}</span>}
      </div>
      <span className="meta byline">
        {showBoard && article.board && <BoardName board={article.board} />}
        <Author post={article} />
      </span>
      <Ornament className="thumbnail" url={article.thumbnailUrl} />
      <span className="meta counts">
        <Count of="comments" value={article.commentCount} />
        <Count of="likes" value={article.likeCount} />
        <Count of="views" value={article.viewCount} />
        <Time at={article.createdAt} />
      </span>
    </li>
  );
}
