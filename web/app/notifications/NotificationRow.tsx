import { AtSign, Heart, MessageCircle, Reply, Shield, UserPlus } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { Link } from "react-router";
import { type AccountMessages, useAccountText } from "../account/text";
import { useCurrent } from "../api/facts";
import { tabTitleOf } from "../articles/excerpt";
import { useText } from "../i18n";
import { Reason } from "../moderation/notices";
import { postPath } from "../moderation/post";
import { Avatar, Name, profilePath } from "../people/person";
import { Time } from "../ui/Time";
import { markRead, type Notification } from "./operations";

const icons = { COMMENT: <MessageCircle />, REPLY: <Reply />, MENTION: <AtSign />, FOLLOW: <UserPlus />, LIKE: <Heart />, MODERATION: <Shield /> };
const middleButton = 1;

/** The whole row leads to the post, or to the follower. To follow it is to have read it. */
export function NotificationRow({ notification: given }: { notification: Notification }): ReactNode {
  const t = useText();
  const a = useAccountText();
  const notification = useCurrent(given);
  const { id, kind, actor, post, reason, read, createdAt } = notification;
  const article = post?.__typename === "Comment" ? post.article : post;
  const quoted = quoteOf(notification);
  const path = post ? postPath(post.id) : kind === "FOLLOW" && actor && profilePath(actor);
  const mark = ({ button }: MouseEvent): void => {
    // If this fails the row stays unread, which is not worth a message on the next page.
    if (!read && button <= middleButton) markRead([id]).catch(() => undefined);
  };
  const content = (
    <>
      <span className="who">{kind !== "MODERATION" && <Avatar user={actor} />}<span className="kind">{icons[kind]}</span></span>
      <span className="what">
        <span>
          {!read && <span className="unseen">{a.unread}: </span>}
          {kind !== "MODERATION" && <Name user={actor} />}{deedOf(a, notification)}
        </span>
        {reason && <span><Reason text={reason} /></span>}
        {quoted && <span className="quoted" dir="auto">{quoted}</span>}
        <span className="meta">{article && <bdi>{tabTitleOf(article) || t.untitled}</bdi>}<Time at={createdAt} /></span>
      </span>
    </>
  );
  return (
    <li className={read ? undefined : "unread"} data-place={id}>
      {path ? <Link to={path} onClick={mark} onAuxClick={mark}>{content}</Link> : <div>{content}</div>}
    </li>
  );
}

/** What follows the actor's name, or for staff's deeds the whole sentence. */
function deedOf(a: AccountMessages, { kind, action, actorCount, post }: Notification): string | null {
  if (kind === "MODERATION") return action && a.staffDeeds[action];
  return kind === "LIKE" ? a.liked(actorCount - 1, post?.__typename === "Comment") : a.deeds[kind];
}

/** A comment's words, or those of an article that names the viewer. The article's name is shown anyway. */
function quoteOf({ kind, post }: Notification): string | undefined {
  if (post?.__typename === "Comment") return new DOMParser().parseFromString(post.bodyHtml ?? "", "text/html").body.textContent;
  return kind === "MENTION" && post?.title ? post.excerpt : undefined;
}
