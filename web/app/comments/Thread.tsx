import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { Link, useNavigate } from "react-router";
import { useLive } from "../api/live";
import { present, type Send, usePageQuery } from "../api/query";
import type { Draft } from "../editor/draft";
import { Editor } from "../editor/Editor";
import { useText } from "../i18n";
import { useSession, useSignInPath } from "../session";
import { PageLinks, usePageNumber } from "../ui/PageLinks";
import { Empty, Gaps, Pending } from "../ui/states";
import { CommentItem } from "./CommentItem";
import { CommentChanged, commentPath, commentsPerPage, CreateComment, ThreadQuery } from "./operations";

/** A burst of changes is read once. It also outlasts the second for which guests share an answer. */
const reloadDelay = 1100;

interface Props {
  article: string;
  commentCount: number | null;
  maxDepth: number;
}

export function Thread({ article, commentCount, maxDepth }: Props): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const navigate = useNavigate();
  const signInPath = useSignInPath();
  const page = usePageNumber();
  const query = usePageQuery(ThreadQuery, { id: article, page, size: commentsPerPage });
  const thread = query.data?.article?.commentPage;

  // A change can move comments between pages, so the page is read again and not patched.
  const reloadSoon = useThrottled(query.reload);
  useLive(CommentChanged, { id: article }, { onMessage: reloadSoon, onGap: reloadSoon });
  // No message tells of what happened before the subscription began, as while the reader was on another page.
  const catchUp = useEffectEvent(reloadSoon);
  const wasCached = useRef(!!thread && !query.stale);
  const counted = useRef(commentCount);
  useEffect(() => {
    if (wasCached.current || counted.current !== commentCount) catchUp();
    counted.current = commentCount;
  }, [commentCount]);

  const write = async (send: Send, parentId: string | null, { body, idempotencyKey }: Draft): Promise<void> => {
    const { createComment } = await send(CreateComment, { input: { articleId: article, parentId, body, idempotencyKey }, size: commentsPerPage });
    query.reload();
    if (createComment.comment) await navigate(commentPath(article, createComment.comment), { replace: true, preventScrollReset: true });
  };

  return (
    <section id="comments" className="panel" aria-labelledby="comments-heading">
      <h2 id="comments-heading">{t.comments}</h2>
      {!thread ? <Pending query={query} /> : (
        <>
          <Gaps query={query} />
          {thread.nodes.length === 0 && <Empty>{page === 1 ? t.noComments : t.pageIsEmpty}</Empty>}
          <ol className="thread">
            {present(thread.nodes).map((comment) => (
              <CommentItem key={comment.id} comment={comment} reply={comment.depth < maxDepth ? write : undefined} onDeleted={query.reload} />
            ))}
          </ol>
          <PageLinks links={thread.links} anchor="comments" />
        </>
      )}
      {viewer
        ? <Editor name={`comment:${article}`} label={t.yourComment} submitLabel={t.sendComment} submit={(send, draft) => write(send, null, draft)} />
        : <p className="buttons"><Link className="button" to={signInPath}>{t.signInToComment}</Link></p>}
    </section>
  );
}

/** Runs work a moment after each call, and so once more after the last of a burst. */
function useThrottled(work: () => void): () => void {
  const latest = useRef(work);
  const state = useRef<{ timer?: number; again?: boolean }>({});
  useEffect(() => {
    latest.current = work;
  });
  useEffect(() => () => {
    clearTimeout(state.current.timer);
    state.current = {};
  }, []);
  return function request(): void {
    if (state.current.timer) {
      state.current.again = true;
      return;
    }
    state.current.timer = window.setTimeout(() => {
      const { again } = state.current;
      state.current = {};
      latest.current();
      if (again) request();
    }, reloadDelay);
  };
}
