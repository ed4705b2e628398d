import type { ReactNode } from "react";
import { Link } from "react-router";
import { useCurrent, useIsGone } from "../api/facts";
import { graphql, type ResultOf } from "../api/graphql";
import { Opening } from "../articles/ArticleCards";
import { tabTitleOf } from "../articles/excerpt";
import { useText } from "../i18n";
import { PostMenu } from "../moderation/menus";
import { Folded, useIsFolded } from "../people/Folded";
import { LikeButton } from "../ui/LikeButton";
import { Time } from "../ui/Time";
import { CommentFields, setCommentLiked } from "./operations";

export const CommentInList = graphql(`fragment CommentInList on Comment { ...CommentFields article { id title excerpt } }`, [CommentFields]);

/** A comment away from its thread, under the name of its article. */
export function CommentCard({ comment: given }: { comment: ResultOf<typeof CommentInList> }): ReactNode {
  const t = useText();
  const comment = useCurrent(given);
  const isGone = useIsGone();
  const isFolded = useIsFolded(comment);
  const { id, article } = comment;
  if (comment.state !== "LIVE" || isGone(id) || isGone(article?.id ?? "")) return null;
  if (isFolded) return <article className="comment-card" data-place={id}><Folded id={id} /></article>;
  return (
    <article className="comment-card stack close" data-place={id}>
      <h2><Link className="headline" dir="auto" to={`/c/${id}`}>{(article ? tabTitleOf(article) : "") || t.untitled}</Link></h2>
      <Opening html={comment.bodyHtml ?? ""} path={`/c/${id}`} />
      <div className="meta actions">
        <LikeButton post={comment} setLiked={(liked) => setCommentLiked(id, liked)} />
        <Time at={comment.createdAt} />
        <span className="end"><PostMenu post={comment} /></span>
      </div>
    </article>
  );
}
