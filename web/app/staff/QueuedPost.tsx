import type { ReactNode } from "react";
import { Link } from "react-router";
import { useRead } from "../api/read";
import { Opening } from "../articles/ArticleCards";
import { tabTitleOf } from "../articles/excerpt";
import { BoardName } from "../boards/boards";
import { CommentQuery } from "../comments/operations";
import { useText } from "../i18n";
import { showHistory } from "../moderation/tasks";
import { postPath } from "../moderation/post";
import { Author } from "../people/Author";
import { Avatar } from "../people/person";
import { Button } from "../ui/Button";
import { Images } from "../ui/Images";
import { Time } from "../ui/Time";
import { useStaffText } from "./text";
import type { QueueItem } from "./useQueue";

/** A post with what is needed to judge it: its board, its article, and the comment that it answers. */
export function QueuedPost({ post }: { post: NonNullable<QueueItem["post"]> }): ReactNode {
  const t = useText();
  const s = useStaffText();
  const path = postPath(post.id);
  const board = post.__typename === "Article" ? post.board : post.article?.board;
  return (
    <>
      <header className="meta lead">
        <Avatar user={post.author} />
        <Author post={post} isLink />
        {board && <Link to={`/b/${board.slug}`}><BoardName board={board} /></Link>}
        <Time at={post.createdAt} />
        {post.state !== "LIVE" && <span className="tag accent">{s.states[post.state]}</span>}
        {post.editedAt && <Button className="quiet" onPress={() => { showHistory(post.id); }}>{t.history}</Button>}
      </header>
      {post.__typename === "Article" ? (
        <>
          <h2><Link className="headline" dir="auto" to={path}>{post.title ?? t.untitled}</Link></h2>
          <Opening html={post.bodyHtml} path={path} />
          <Images images={post.attachments} />
        </>
      ) : (
        <>
          <h2><Link className="headline" to={path}><small>{s.commentOn}</small> <bdi>{(post.article ? tabTitleOf(post.article) : "") || t.untitled}</bdi></Link></h2>
          {post.parentId && <Parent id={post.parentId} />}
          <Opening html={post.commentHtml ?? ""} path={path} />
        </>
      )}
    </>
  );
}

function Parent({ id }: { id: string }): ReactNode {
  const t = useText();
  const parent = useRead(CommentQuery, { id }).data?.comment;
  return parent && (
    <blockquote className="parent">
      <p className="meta">{t.replyTo} {parent.deleted ? t.aDeletedComment : <Author post={parent} />}</p>
      <Opening html={parent.bodyHtml ?? ""} path={postPath(id)} />
    </blockquote>
  );
}
