import { createContext, use } from "react";
import type { Draft, Home } from "../drafts/store";
import type { Person } from "../people/person";

/** Why an article takes no comments, as the API's reason. Staff can comment on one that is locked. */
export type Closure = "WITHHELD" | "ARCHIVED" | "LOCKED";

/** What each comment needs of its thread. */
export interface ThreadTools {
  maxDepth: number;
  mayComment: boolean;
  takesLikes: boolean;
  /** The article's author, and then those of this page's comments, the last first. */
  people: (Person | null)[];
  /** Why nothing can be written here. */
  obstacle?: string;
  /** The editors that are open, such as `reply:ID`. */
  boxes: string[];
  setBox: (editor: string, isOpen: boolean) => void;
  homeOf: (editor: string, comment?: string) => Home;
  /** Posts a comment, and returns its address. */
  write: (draft: Draft, body: string, parent?: string) => Promise<string>;
  /** Brings a comment that was just written into view. */
  reveal: (path: string) => void;
}

export const ThreadContext = createContext<ThreadTools | null>(null);

export function useThreadTools(): ThreadTools {
  const tools = use(ThreadContext);
  if (!tools) throw new Error("a comment is outside its thread");
  return tools;
}
