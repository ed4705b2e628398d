import { type ReactNode, useState } from "react";
import { Link, useLocation, useNavigate } from "react-router";
import { useRead } from "../api/read";
import { useDrafts } from "../drafts/useDraft";
import { Editor } from "../editor/Editor";
import { bodyWithImages } from "../editor/images";
import { useText } from "../i18n";
import { PageLinks } from "../lists/PageLinks";
import type { Person } from "../people/person";
import { useRights, useSignInPath } from "../session/rights";
import { useSession } from "../session/session";
import { Empty, Gaps, Notice, Pending } from "../ui/states";
import { toast } from "../ui/Toast";
import { CommentItem } from "./CommentItem";
import { type Closure, ThreadContext, type ThreadTools } from "./context";
import { type Comment, CommentQuery, postComment } from "./operations";
import { useThread } from "./useThread";
import { useWithheld } from "./useWithheld";

interface Props {
  article: string;
  author: Person | null;
  title?: string;
  count?: number | null;
  maxDepth: number;
  /** The article is gone. Only what the viewer was writing is left to show. */
  isDeleted: boolean;
  closure?: Closure;
  viewerCanComment: boolean;
}

const commentOf = (editor: string): string => editor.slice(editor.indexOf(":") + 1);

export function Thread({ article, author, title, count, maxDepth, isDeleted, closure, viewerCanComment }: Props): ReactNode {
  const t = useText();
  const { writer } = useSession();
  const { mayWrite, isInvited } = useRights();
  const navigate = useNavigate();
  const signInPath = useSignInPath();
  const { hash } = useLocation();
  const linked = hash.startsWith("#c_") ? hash.slice(1) : undefined;
  const drafts = useDrafts();
  const [boxes, setBoxes] = useState(() => drafts.map(({ editor }) => editor).filter((editor) => /^(reply|edit):c_/.test(editor)));
  const { query, rows, kept, add } = useThread(article, { isLive: !isDeleted, linked, busy: boxes.map(commentOf) });

  const mayComment = mayWrite && viewerCanComment;
  const tools: ThreadTools = {
    maxDepth, boxes, mayComment,
    people: [author, ...rows.map((row) => row.author).reverse()],
    takesLikes: !closure || closure === "LOCKED",
    obstacle: isDeleted ? t.articleWasDeleted : mayComment ? undefined : closure && t.errors[closure],
    setBox: (editor, isOpen) => { setBoxes((open) => [...open.filter((other) => other !== editor), ...(isOpen ? [editor] : [])]); },
    homeOf: (editor, comment) => ({ editor, path: comment ? `/c/${comment}` : `/a/${article}#write`, about: title, thread: article }),
    write: async (draft, body, parent) => {
      const comment = await postComment(draft, body, article, parent);
      if (comment?.state === "HELD") toast(t.sentForReview);
      else if (comment) add(comment);
      else query.reload();
      return comment ? `/c/${comment.id}` : `/a/${article}`;
    },
    reveal: (path) => {
      requestAnimationFrame(() => {
        const element = document.getElementById(path.slice("/c/".length));
        if (element) element.scrollIntoView({ block: "nearest" });
        else void navigate(path);
      });
    },
  };

  const ownEditor = `comment:${article}`;
  const hasOwnDraft = drafts.some(({ editor }) => editor === ownEditor);
  const written = drafts.filter(({ editor, thread }) => boxes.includes(editor) && (thread === article || commentOf(editor) === linked)).map(({ editor }) => commentOf(editor));
  const shown = isDeleted ? rows.filter(({ id }) => written.includes(id)) : rows;
  const isSettled = isDeleted || !!query.data || !!query.error;
  const missing = query.data && !isDeleted && !shown.some(({ id }) => id === linked) ? linked : undefined;
  const withheld = useWithheld(missing);
  const strays = isSettled ? [...new Set(written)].filter((id) => !shown.some((row) => row.id === id) && !(id === missing && withheld !== null)) : [];
  if (isDeleted && !hasOwnDraft && written.length === 0) return null;

  return (
    <ThreadContext value={tools}>
      <section className="panel comments" aria-label={t.comments}>
        <h2 id="comments" data-place="comments" className="panel-heading" tabIndex={-1}>{t.comments} {!!count && <span className="quantity">{count}</span>}</h2>
        {!isDeleted && (query.data ? <Gaps query={query} /> : <Pending query={query} />)}
        {missing && withheld === null && <div data-place={missing} tabIndex={-1}><Notice>{t.linkedCommentIsGone}</Notice></div>}
        {withheld && <ol className="thread"><CommentItem key={withheld.id} comment={withheld} isLinked isApart /></ol>}
        {query.data?.page === 1 && !query.data.hasNext && shown.length === 0 && !withheld && <Empty title={t.noComments} />}
        <ol className="thread">
          {shown.map((comment) => <CommentItem key={comment.id} comment={comment} parent={shown.find(({ id }) => id === comment.parentId)} isLinked={comment.id === linked} />)}
        </ol>
        {!isDeleted && query.data && <PageLinks list={query.data} rows={shown.filter((row) => !kept.includes(row))} anchor="comments" />}
        {strays.length > 0 && <Notice>{t.strayDrafts}</Notice>}
        <ol className="thread">{strays.map((id) => <Stray key={id} id={id} />)}</ol>
        <div id="write" data-place="write" className="write" tabIndex={-1}>
          {closure && (mayComment || !hasOwnDraft) && <Notice>{t.errors[closure]}</Notice>}
          {writer && ((mayComment && !isDeleted) || hasOwnDraft) ? (
            <Editor
              home={tools.homeOf(ownEditor)} label={t.yourComment} submitLabel={t.sendComment} obstacle={tools.obstacle}
              isComment send={(draft, values) => tools.write(draft, bodyWithImages(values))} onSent={tools.reveal}
            />
          ) : isInvited && !mayWrite && !isDeleted && !closure && <Link className="button" to={signInPath}>{t.signInToComment}</Link>}
        </div>
      </section>
    </ThreadContext>
  );
}

/** A comment that is not on this page, or no longer anywhere, and that the viewer has a draft for. */
function Stray({ id }: { id: string }): ReactNode {
  const query = useRead(CommentQuery, { id });
  if (!query.data) return <li><Pending query={query} /></li>;
  const gone: Comment = {
    id, parentId: null, depth: 1, deleted: true, state: "DELETED", bodyHtml: null, version: 0, createdAt: "", editedAt: null,
    likeCount: null, viewerHasLiked: null, viewerCanEdit: false, viewerCanDelete: false, author: null, authorName: null,
  };
  return <CommentItem comment={query.data.comment ?? gone} isApart />;
}
