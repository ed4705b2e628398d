import { Lock, Pencil, Pin, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { markGone, useCurrent, useIsGone } from "../api/facts";
import { graphql, type ResultOf } from "../api/graphql";
import { useRead } from "../api/read";
import { request } from "../api/request";
import { send, useAction } from "../api/write";
import { tabTitleOf } from "../articles/excerpt";
import { LiveCounts } from "../articles/LiveCounts";
import { setArticleLiked, WholeArticle } from "../articles/operations";
import { markSeen } from "../articles/seen";
import { BoardTags } from "../boards/access";
import { BoardName } from "../boards/boards";
import type { Closure } from "../comments/context";
import { Thread } from "../comments/Thread";
import { useDrafts } from "../drafts/useDraft";
import { useText } from "../i18n";
import { PostMenu } from "../moderation/menus";
import { WithheldNotice } from "../moderation/notices";
import { isWithheld } from "../moderation/post";
import { Author } from "../people/Author";
import { Folded, useIsFolded } from "../people/Folded";
import { Avatar } from "../people/person";
import { stillHere } from "../place/visit";
import { useRights } from "../session/rights";
import { useSession } from "../session/session";
import { Count } from "../ui/Count";
import { confirm } from "../ui/Dialog";
import { Images } from "../ui/Images";
import { LikeButton } from "../ui/LikeButton";
import { Markdown } from "../ui/Markdown";
import { Gaps, NotFound, Notice, Pending, useTitle } from "../ui/states";
import { Time } from "../ui/Time";
import { toast, toastError } from "../ui/Toast";

const ArticleQuery = graphql(`
  query Article($id: ID!) {
    article(id: $id) { ...WholeArticle viewerCanEdit viewerCanDelete viewerCanComment board { id maxCommentDepth readers archived } }
  }
`, [WholeArticle]);
type OpenArticle = NonNullable<ResultOf<typeof ArticleQuery>["article"]>;

/** An article that is held or hidden stays in sight of its author and staff, so no subscription tells them of that. */
const stateInterval = 15_000;

const RecordView = graphql(`mutation RecordView($id: ID!) { recordView(articleId: $id) { article { id viewCount } } }`);
const DeleteArticle = graphql(`mutation DeleteArticle($id: ID!) { deleteArticle(id: $id) { deletedId } }`);

export function ArticlePage(): ReactNode {
  const { id = "" } = useParams();
  return <ArticleAndThread key={id} id={id} />;
}

function ArticleAndThread({ id }: { id: string }): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const query = useRead(ArticleQuery, { id });
  const known = useCurrent(query.data?.article);
  const article = useIsGone()(id) ? null : known;
  const title = article ? tabTitleOf(article) : undefined;
  const isLive = article?.state === "LIVE";
  const seesWithheld = !!article && !!viewer && (viewer.role !== "MEMBER" || viewer.id === article.author?.id);
  const reload = useEffectEvent(() => { if (!document.hidden) query.reload(); });
  const comments = article?.commentCount ?? 0;
  useTitle(article === null ? t.notFound : title);
  useEffect(() => {
    // The server ignores repeats, and a view that fails is not worth a message.
    if (isLive) request(RecordView, { id }).catch(() => undefined);
  }, [id, isLive]);
  useEffect(() => {
    if (isLive) markSeen(id, comments);
  }, [id, isLive, comments]);
  useEffect(() => {
    const timer = seesWithheld ? setInterval(reload, stateInterval) : undefined;
    return () => { clearInterval(timer); };
  }, [seesWithheld]);

  return (
    <>
      {article === null && <NotFound />}
      {article === undefined && <Pending query={query} />}
      {article && (
        <>
          <Gaps query={query} />
          <LiveCounts articles={[article]} onGap={query.reload} />
          <WithheldNotice post={article} />
          <Article article={article} />
        </>
      )}
      {/* It is read beside the article, and shown after it, so that it is not pushed down. */}
      <div hidden={article === undefined && !query.error}>
        <Thread
          article={id} author={article?.author ?? null} title={title} count={article?.commentCount} maxDepth={article?.board?.maxCommentDepth ?? Infinity} isDeleted={article === null}
          closure={article ? closureOf(article) : undefined} viewerCanComment={article?.viewerCanComment !== false}
        />
      </div>
    </>
  );
}

function closureOf(article: OpenArticle): Closure | undefined {
  if (isWithheld(article)) return "WITHHELD";
  if (article.board?.archived) return "ARCHIVED";
  return article.locked ? "LOCKED" : undefined;
}

function Article({ article }: { article: OpenArticle }): ReactNode {
  const t = useText();
  const { mayWrite } = useRights();
  const navigate = useNavigate();
  const { run } = useAction(toastError);
  const isFolded = useIsFolded(article);
  const { id, author, board } = article;
  const hasDraft = useDrafts().some(({ editor }) => editor === `edit:${id}`);

  const remove = async (): Promise<void> => {
    if (!(await confirm({ title: t.deleteArticleTitle, text: t.deleteArticleText, action: t.delete }))) return;
    const isHere = stillHere();
    await send(DeleteArticle, { id });
    if (isHere()) await navigate(board ? `/b/${board.slug}` : "/", { replace: true });
    markGone(id);
    toast(t.articleDeleted);
  };
  if (isFolded) return <article className="panel padded article" data-place={id}><h1 className="unseen">{t.foldedPost}</h1><Folded id={id} /></article>;
  return (
    <article className="panel padded stack article" data-place={id}>
      {hasDraft && <Notice action={<Link className="button" to="edit">{t.continue}</Link>}>{t.unsavedEdit}</Notice>}
      <header>
        <div className="meta">
          {board && <><Link to={`/b/${board.slug}`}><BoardName board={board} /></Link><BoardTags board={board} /></>}
          {article.pinned && <span className="tag accent"><Pin />{t.pinned}</span>}
          {article.locked && <span className="tag"><Lock />{t.locked}</span>}
        </div>
        <h1 className={article.title ? "title" : "unseen"} dir="auto">{article.title ?? t.untitled}</h1>
        <div className="author">
          <Avatar user={author} />
          <div className="meta">
            <Author post={article} isLink />
            <Time at={article.createdAt} />
            {article.editedAt && <span>{t.edited}</span>}
          </div>
        </div>
      </header>
      <Markdown html={article.bodyHtml} />
      <Images images={article.attachments} />
      <div className="meta actions">
        <LikeButton post={article} isClosed={isWithheld(article) || board?.archived} setLiked={(liked) => setArticleLiked(id, liked)} />
        <Count of="comments" value={article.commentCount} />
        <Count of="views" value={article.viewCount} />
        <span className="end">
          <PostMenu
            post={article}
            items={[
              mayWrite && !!article.viewerCanEdit && { label: t.edit, icon: <Pencil />, onSelect: () => void navigate(`/a/${id}/edit`) },
              mayWrite && !!article.viewerCanDelete && { label: t.delete, icon: <Trash2 />, isDanger: true, onSelect: () => { run(remove); } },
            ]}
          />
        </span>
      </div>
    </article>
  );
}
