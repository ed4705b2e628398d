import { Store } from "../store";

/** The server counts no further. */
const maxCounted = 100;

/** How many notifications the viewer has not read. The bell keeps it current. */
export const unread = new Store(0);

export function textOfCount(count: number): string {
  return count < maxCounted ? String(count) : `${String(maxCounted - 1)}+`;
}
