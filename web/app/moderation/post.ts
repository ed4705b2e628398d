import type { Person } from "../people/person";

export type PostState = "LIVE" | "HELD" | "HIDDEN" | "DELETED";

/** What moderation needs of an article or a comment. Only an article has the last three. */
export interface Post {
  id: string;
  state: PostState;
  version: number;
  editedAt: string | null;
  author: Person | null;
  locked?: boolean;
  pinned?: boolean;
  board?: { id: string } | null;
}

export function isArticle(id: string): boolean {
  return id.startsWith("a_");
}

export function postPath(id: string): string {
  return `/${isArticle(id) ? "a" : "c"}/${id}`;
}

/** Whether only its author and staff see it. */
export function isWithheld(post: { state: PostState } | null | undefined): boolean {
  return post?.state === "HELD" || post?.state === "HIDDEN";
}
