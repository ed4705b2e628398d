import { browserStorage, onOtherTabs } from "../storage";
import { Store, useStore } from "../store";

const maxKept = 2000;

type Entries = [id: string, comments: number][];

const parse = (stored: unknown): Map<string, number> => new Map(Array.isArray(stored) ? (stored as Entries) : []);

/** The articles that this browser has opened, each with how many comments it had then. */
const seen = new Store(parse(browserStorage.get("seen")));
onOtherTabs("seen", (stored) => { seen.set(parse(stored)); });

export function markSeen(id: string, comments: number): void {
  const entries: Entries = [...[...seen.get()].filter(([other]) => other !== id).slice(1 - maxKept), [id, comments]];
  browserStorage.set("seen", entries);
  seen.set(new Map(entries));
}

/** Undefined for an article that has not been opened. */
export function useCommentsSeen(id: string): number | undefined {
  return useStore(seen).get(id);
}
