import type { Comment } from "./operations";

/** Puts a new comment where the server would: behind all that is below its parent. One that belongs on another page is left out. */
export function insert(rows: Comment[], comment: Comment, isLastPage: boolean): Comment[] {
  if (rows.some(({ id }) => id === comment.id)) return rows;
  // A page can begin below the parent, and then a sibling shows the branch.
  const relative = rows.findLastIndex(({ id, parentId }) => id === comment.parentId || parentId === comment.parentId);
  if (comment.parentId && relative < 0) return rows;
  const behind = rows.findIndex(({ depth }, index) => index > relative && depth < comment.depth);
  if (behind >= 0) return rows.toSpliced(behind, 0, comment);
  return isLastPage ? [...rows, comment] : rows;
}

/** Puts back those rows of the last list that must not vanish, each behind the row that it followed. */
export function keepRows(rows: Comment[], shown: Comment[], mustStay: (id: string) => boolean): Comment[] {
  const kept = [...rows];
  let position = 0;
  for (const comment of shown) {
    const index = kept.findIndex(({ id }) => id === comment.id);
    if (index >= 0) position = index + 1;
    else if (mustStay(comment.id)) kept.splice(position++, 0, comment);
  }
  return kept;
}
