import type { ReactNode } from "react";
import { useIsKnownNull } from "../api/facts";
import { useText } from "../i18n";
import { Name, type Person, UserLink } from "./person";

export interface Authored {
  id: string;
  author: Person | null;
  /** An imported post has this if no account is behind it. */
  authorName?: string | null;
}

/** Who wrote a post. Its author is null for an imported guest, once they have deleted their account, and while accounts are down. */
export function Author({ post, isLink }: { post: Authored; isLink?: boolean }): ReactNode {
  const t = useText();
  const hasNoAuthor = useIsKnownNull(post.id, "author");
  if (post.authorName) return <span className="name"><bdi className="guest-name">{post.authorName}</bdi></span>;
  if (hasNoAuthor) return <span className="name">{t.deletedAccount}</span>;
  return isLink ? <UserLink user={post.author} /> : <Name user={post.author} />;
}
