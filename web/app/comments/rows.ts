import type { Comment } from "./operations";

/** Puts a comment where the server would: among its siblings, by age. One that belongs on another page is left out. */
export function insert(rows: Comment[], comment: Comment, page: { isFirst: boolean; isLast: boolean }): Comment[] {
  if (rows.some(({ id }) => id === comment.id)) return rows;
  // A page can begin below the parent, and then a sibling shows the branch.
  const isRelative = ({ id, parentId }: Comment): boolean => id === comment.parentId || parentId === comment.parentId;
  // A comment that staff approve or restore is older than some that are there.
  const younger = rows.findIndex(({ parentId, createdAt }) => parentId === comment.parentId && Date.parse(createdAt) > Date.parse(comment.createdAt));
  if (younger >= 0) return page.isFirst || rows.slice(0, younger).some(isRelative) ? rows.toSpliced(younger, 0, comment) : rows;
  const relative = rows.findLastIndex(isRelative);
  if (comment.parentId && relative < 0) return rows;
  const behind = rows.findIndex(({ depth }, index) => index > relative && depth < comment.depth);
  if (behind >= 0) return rows.toSpliced(behind, 0, comment);
  return page.isLast ? [...rows, comment] : rows;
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
