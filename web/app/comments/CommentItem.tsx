import { CornerDownRight, Pencil, Reply, Trash2 } from "lucide-react";
import { type CSSProperties, type ReactNode, useRef } from "react";
import { Link } from "react-router";
import { useCurrent, useIsGone } from "../api/facts";
import { useRead } from "../api/read";
import { useAction } from "../api/write";
import { useText } from "../i18n";
import { PostMenu } from "../moderation/menus";
import { WithheldNotice } from "../moderation/notices";
import { isWithheld } from "../moderation/post";
import { Author } from "../people/Author";
import { Folded, useIsFolded } from "../people/Folded";
import { Avatar } from "../people/person";
import { useRights } from "../session/rights";
import { confirm } from "../ui/Dialog";
import { LikeButton } from "../ui/LikeButton";
import { Markdown } from "../ui/Markdown";
import { Problem } from "../ui/states";
import { Time } from "../ui/Time";
import { EditBox, ReplyBox } from "./boxes";
import { useThreadTools } from "./context";
import { type Comment, CommentQuery, deleteComment, setCommentLiked } from "./operations";

/** Deeper replies are indented no further, or a phone would have no room left for their text. */
const maxIndent = 4;

interface Props {
  comment: Comment;
  /** Absent if it is not on this page. */
  parent?: Comment;
  isLinked?: boolean;
  /** Shown outside the thread's order, and so with no indent. */
  isApart?: boolean;
}

export function CommentItem({ comment: given, parent, isLinked, isApart }: Props): ReactNode {
  const t = useText();
  const { mayWrite } = useRights();
  const { boxes, setBox, maxDepth, mayComment, takesLikes } = useThreadTools();
  const comment = useCurrent(given);
  const { id, depth, parentId, author } = comment;
  const isDeleted = useIsGone()(id) || comment.deleted;
  const deletion = useAction();
  const item = useRef<HTMLLIElement>(null);
  const [replyBox, editBox] = [`reply:${id}`, `edit:${id}`];
  const isFolded = useIsFolded(comment) && !isDeleted && !boxes.includes(replyBox);

  /** The keyboard's place must not go with what is removed. */
  const focusNearby = (): (() => void) => {
    const nearby = [item.current, item.current?.nextElementSibling, item.current?.previousElementSibling, document.getElementById("comments")];
    return () => requestAnimationFrame(() => {
      if (document.activeElement === document.body) (nearby.find((element) => element?.isConnected) as HTMLElement | undefined)?.focus({ preventScroll: true });
    });
  };
  const close = (box: string): void => {
    focusNearby()();
    setBox(box, false);
  };
  const remove = async (): Promise<void> => {
    if (!(await confirm({ title: t.deleteCommentTitle, text: t.deleteCommentText, action: t.delete }))) return;
    const refocus = focusNearby();
    await deleteComment(id);
    refocus();
  };

  const row = { id, "data-place": id, tabIndex: -1, className: isLinked ? "linked" : undefined, style: { "--indent": isApart ? 0 : Math.min(depth - 1, maxIndent) } as CSSProperties };
  if (isFolded) return <li ref={item} {...row}><Folded id={id} /></li>;
  return (
    <li ref={item} {...row}>
      {isDeleted ? <p className="meta placeholder">{t.deletedComment}</p> : (
        <header className="meta">
          <Avatar user={author} />
          <Author post={comment} isLink />
          <Link to={`/c/${id}`} title={t.permalink}><Time at={comment.createdAt} /></Link>
          {comment.editedAt && <span>{t.edited}</span>}
        </header>
      )}
      {!isDeleted && parentId && (!parent || depth - 1 > maxIndent) && <Answered id={parentId} parent={parent} />}
      {!isDeleted && <WithheldNotice post={comment} />}
      {boxes.includes(editBox)
        ? <EditBox id={id} isDeleted={isDeleted} close={() => { close(editBox); }} />
        : !isDeleted && (
          <>
            <Markdown html={comment.bodyHtml ?? ""} />
            <div className="meta actions">
              <LikeButton post={comment} isClosed={!takesLikes || isWithheld(comment)} setLiked={(liked) => setCommentLiked(id, liked)} />
              {mayComment && !isWithheld(comment) && depth < maxDepth && !boxes.includes(replyBox) && (
                <button type="button" className="quiet" onClick={() => { setBox(replyBox, true); }}><Reply />{t.reply}</button>
              )}
              <PostMenu
                post={comment}
                items={[
                  mayWrite && !!comment.viewerCanEdit && { label: t.edit, icon: <Pencil />, onSelect: () => { setBox(editBox, true); } },
                  mayWrite && !!comment.viewerCanDelete && { label: t.delete, icon: <Trash2 />, isDanger: true, onSelect: () => { deletion.run(remove); } },
                ]}
              />
            </div>
          </>
        )}
      <Problem error={deletion.error} />
      {boxes.includes(replyBox) && <ReplyBox parent={id} isOrphan={isDeleted} close={() => { close(replyBox); }} />}
    </li>
  );
}

/** Says whom a reply answers, where its indent cannot. */
function Answered({ id, parent: given }: { id: string; parent?: Comment }): ReactNode {
  const t = useText();
  const { data } = useRead(CommentQuery, { id }, { enabled: !given });
  const parent = useCurrent(given ?? data?.comment);
  return (
    <Link className="meta answered" to={`/c/${id}`}>
      <CornerDownRight />{t.replyTo} {parent && (parent.deleted ? t.aDeletedComment : <Author post={parent} />)}
    </Link>
  );
}
