import { type ReactNode, useEffect, useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { useClient } from "urql";
import { graphql } from "../api/graphql";
import { useLiveCounts } from "../api/live";
import { useAction, usePageQuery } from "../api/query";
import { ArticleSummary, BoardLink } from "../articles/ArticleList";
import { Count, LikeButton } from "../articles/counts";
import { tabTitleOf } from "../articles/excerpt";
import { Images } from "../articles/Images";
import { Thread } from "../comments/Thread";
import { useText } from "../i18n";
import { mayDelete, useSession } from "../session";
import { Markdown } from "../ui/Markdown";
import { Gaps, Missing, NotFound, Problem, useTitle } from "../ui/states";
import { Time } from "../ui/Time";
import { Avatar, UserLink } from "../ui/user";

const ArticleQuery = graphql(`
  query Article($id: ID!) {
    article(id: $id) { ...ArticleSummary bodyHtml editedAt attachments { url alt } board { id maxCommentDepth } }
  }
`, [ArticleSummary]);

const RecordView = graphql(`mutation RecordView($id: ID!) { recordView(articleId: $id) { article { id viewCount } } }`);
const DeleteArticle = graphql(`mutation DeleteArticle($id: ID!) { deleteArticle(id: $id) { deletedId } }`);

export function ArticlePage(): ReactNode {
  const { id = "" } = useParams();
  return <Article key={id} id={id} />;
}

function Article({ id }: { id: string }): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const client = useClient();
  const navigate = useNavigate();
  const deletion = useAction();
  const query = usePageQuery(ArticleQuery, { id });
  const [deleted, setDeleted] = useState(false);
  const article = deleted ? null : query.data?.article;
  const exists = !!article;
  useTitle(article === null ? t.notFound : article && tabTitleOf(article));
  useLiveCounts(exists ? [id] : [], () => { setDeleted(true); });
  useEffect(() => {
    // The server ignores repeats, and a view that fails is not worth a message.
    if (exists) void client.mutation(RecordView, { id }).toPromise();
  }, [client, id, exists]);

  if (deleted) return <NotFound />;
  if (!article) return <Missing query={query} />;

  const remove = (): void => {
    if (!confirm(t.confirmDeleteArticle)) return;
    deletion.run(async (send) => {
      await send(DeleteArticle, { id });
      await navigate(article.board ? `/b/${article.board.slug}` : "/", { replace: true });
    });
  };
  return (
    <div className="narrow">
      <Gaps query={query} />
      <article className="panel article">
        <BoardLink board={article.board} />
        <h1 className={article.title ? undefined : "unseen"} dir="auto">{article.title ?? t.untitled}</h1>
        <div className="meta">
          <Avatar user={article.author} />
          <UserLink user={article.author} />
          <Time at={article.createdAt} />
          {article.editedAt && <span>{t.edited}</span>}
        </div>
        <Markdown html={article.bodyHtml} />
        <Images images={article.attachments} />
        <div className="meta toolbar">
          <LikeButton article={article} />
          <Count of="comments" value={article.commentCount} />
          <Count of="views" value={article.viewCount} />
          <span className="buttons">
            {viewer && viewer.id === article.author?.id && <Link className="button" to="edit">{t.edit}</Link>}
            {mayDelete(viewer, article.author) && <button type="button" onClick={remove}>{t.delete}</button>}
          </span>
        </div>
        <Problem error={deletion.error} />
      </article>
      <Thread article={id} commentCount={article.commentCount} maxDepth={article.board?.maxCommentDepth ?? Infinity} />
    </div>
  );
}
