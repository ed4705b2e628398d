import { Archive, Lock, Megaphone } from "lucide-react";
import type { ReactNode } from "react";
import { useText } from "../i18n";
import { useRights } from "../session/rights";
import type { Board } from "./boards";

/** Returns a test for the boards to offer. Whoever cannot write just now is offered those that a member would be. */
export function useTakesArticles(): (board: Board) => boolean {
  const { mayWrite } = useRights();
  return (board) => (mayWrite ? board.viewerCanPost !== false : !board.archived && board.writers !== "STAFF");
}

/** How a board differs from an open one. With `iconsOnly`, the words are for screen readers and the pointer. */
export function BoardTags({ board, iconsOnly }: { board: Pick<Board, "readers" | "archived"> & Partial<Board>; iconsOnly?: boolean }): ReactNode {
  const t = useText();
  const tags = [
    board.readers !== "EVERYONE" && { icon: <Lock />, label: t.readers[board.readers] },
    board.archived && { icon: <Archive />, label: t.archived },
    !iconsOnly && !board.archived && board.writers === "STAFF" && board.readers !== "STAFF" && { icon: <Megaphone />, label: t.staffPostHere },
  ];
  return tags.map((tag) => tag && (iconsOnly
    ? <span key={tag.label} className="sign" title={tag.label}>{tag.icon}<span className="unseen">{tag.label}</span></span>
    : <span key={tag.label} className="tag">{tag.icon}{tag.label}</span>
  ));
}
