// Every draft is a record of its own in localStorage, and only the page that began a record changes its text.
// Another tab, or the same one after a reload, takes a draft over by moving it to a new record. If a tab in
// which it was typed still shows it, that tab puts its own back. So two tabs never write over each other.

import { browserStorage, onOtherTabs, randomId, tabStorage } from "../storage";
import { Store } from "../store";
import { adoptReleasedDrafts } from "./released";

export type Fields = Record<string, string>;

/** Where a draft is written. */
export interface Home {
  /** Names the editor, such as `reply:ID`. */
  editor: string;
  /** The address that shows the editor. */
  path: string;
  /** The name of its board or article, for the list of drafts. */
  about?: string;
  /** The article in whose thread it is. */
  thread?: string;
}

export interface Draft extends Home {
  id: string;
  user: string;
  /** Only those that the writer has touched. */
  fields: Fields;
  /** What was saved in each of those when the writer first touched it. */
  base: Fields;
  /** The version that an edit started from, if its base is unknown. */
  version?: number;
  /** The idempotency key of all its tries. */
  key: string;
  /** What has been sent, and may have arrived. */
  tries: Fields[];
  /** When the first of those was sent, by Date.now. */
  firstTriedAt?: number;
  changedAt: number;
}

const prefix = "drafts:";

export const drafts = new Store<readonly Draft[]>([]);
/** The drafts that the browser had no room for, and that a reload would lose. */
export const unstored = new Store<readonly string[]>([]);
/** The draft that this tab shows in each editor, by slotOf. It outlasts a reload. */
export const chosen = new Store<Partial<Record<string, { id: string; typedHere: boolean }>>>(tabStorage.get("drafts") ?? {});
/** The editors on the screen, by slotOf. */
export const openSlots = new Set<string>();
const begunHere = new Set<string>();

export function slotOf({ user, editor }: { user: string; editor: string }): string {
  return `${user} ${editor}`;
}

export function draftById(id: string | undefined): Draft | undefined {
  return drafts.get().find((draft) => draft.id === id);
}

export function choose(draft: Draft, typedHere = false): void {
  const slot = slotOf(draft);
  if (chosen.get()[slot]?.id === draft.id && !typedHere) return;
  const kept = Object.entries(chosen.get()).filter(([, choice]) => draftById(choice?.id));
  chosen.set({ ...Object.fromEntries(kept), [slot]: { id: draft.id, typedHere } });
  tabStorage.set("drafts", chosen.get());
}

function show(id: string, draft?: Draft): void {
  drafts.set([...drafts.get().filter((other) => other.id !== id), ...(draft ? [draft] : [])].sort((a, b) => b.changedAt - a.changedAt));
}

/** Stores a change that leaves the text as it is. */
export function put(draft: Draft): void {
  const isStored = browserStorage.set(prefix + draft.id, draft);
  unstored.set([...unstored.get().filter((id) => id !== draft.id), ...(isStored ? [] : [draft.id])]);
  show(draft.id, draft);
}

/** Stores what has been typed. */
export function putTyped(draft: Draft): void {
  let own = { ...draft, changedAt: Date.now() };
  if (!begunHere.has(draft.id)) {
    // The key stays only with a try in doubt. Otherwise this text and the other tab's are two posts.
    own = { ...own, id: randomId(), key: draft.tries.length > 0 ? draft.key : randomId() };
    begunHere.add(own.id);
  }
  put(own);
  choose(own, true);
  // With no room for the new record, the old one is all that a reload would find.
  if (own.id !== draft.id && !unstored.get().includes(own.id)) remove(draft);
}

export function remove(draft: Draft, wasSent = false): void {
  if (wasSent) browserStorage.set(prefix + draft.id, { ...draft, wasSent });
  browserStorage.set(prefix + draft.id, null);
  unstored.set(unstored.get().filter((id) => id !== draft.id));
  show(draft.id);
}

export function isSame(a: Fields, b: Fields): boolean {
  return Object.keys({ ...a, ...b }).every((field) => a[field] === b[field]);
}

function isDraft(value: unknown): value is Draft {
  return typeof value === "object" && value !== null && "fields" in value && "tries" in value && !("wasSent" in value);
}

export function loadDrafts(): void {
  for (const key of browserStorage.keys(prefix)) {
    const draft = browserStorage.get(key);
    if (isDraft(draft)) show(draft.id, draft);
  }
  adoptReleasedDrafts((draft) => {
    put(draft);
    return !unstored.get().includes(draft.id);
  });
  onOtherTabs(prefix, (value, key) => {
    const id = key.slice(prefix.length);
    let mine = draftById(id);
    if (mine && unstored.get().includes(id)) {
      // The other tab knows only the part that fitted, so the whole text goes on as a draft of its own.
      begunHere.delete(id);
      putTyped(mine);
      unstored.set(unstored.get().filter((other) => other !== id));
      mine = undefined;
    }
    if (isDraft(value)) show(id, value);
    else if (mine && value) show(id, isSame(mine.fields, (value as Draft).fields) ? undefined : mine);
    else if (mine && isBeingWritten(mine)) put(mine);
    else show(id);
  });
  addEventListener("beforeunload", (event) => {
    if (unstored.get().length > 0) event.preventDefault();
  });
}

function isBeingWritten(draft: Draft): boolean {
  const choice = chosen.get()[slotOf(draft)];
  return openSlots.has(slotOf(draft)) && choice?.id === draft.id && choice.typedHere;
}
