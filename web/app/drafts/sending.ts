// How a draft becomes a post exactly once, and how an edit is saved over nobody's words.

import { fault, isInDoubt, reasonOf } from "../api/errors";
import { session } from "../session/session";
import { randomId } from "../storage";
import { type Draft, draftById, type Fields, isSame, put } from "./store";
import { changesOf, isAlike } from "./useDraft";

const maxTries = 10;

export interface Saved {
  fields: Fields;
  version: number;
}

function note(draft: Draft, change: Partial<Draft>): void {
  const stored = draftById(draft.id);
  if (stored) put({ ...stored, ...change });
}

/** A send goes out as whoever the page shows, and that can change between two steps of one draft. */
function requireWriter({ user }: Draft): void {
  if (session.get().writer?.id !== user) throw fault("SOMEONE_ELSE");
}

/** Notes a try before it is sent, as the page may close before its answer. Only a clear refusal takes the note back. */
export async function attempt<Result>(draft: Draft, fields: Fields, work: () => Promise<Result>): Promise<Result> {
  requireWriter(draft);
  const isNew = !draft.tries.some((other) => isSame(other, fields));
  // The first is the likeliest to have arrived, so it is never the one to make room.
  if (isNew) note(draft, { tries: [...draft.tries.slice(0, maxTries - 1), fields] });
  try {
    return await work();
  } catch (error) {
    if (!isInDoubt(error)) note(draft, { tries: draft.tries });
    throw error;
  }
}

export interface Creation<Post> {
  create: (fields: Fields, idempotencyKey: string) => Promise<Post>;
  /** Gives a post that an earlier try made the text of this one. */
  amend: (post: NonNullable<Post>, fields: Fields) => Promise<Post>;
  /** The reason with which the API answers the retry of a post that has since been deleted. */
  deletedReason: string;
}

export async function createOnce<Post extends { version: number } | null>(draft: Draft, fields: Fields, creation: Creation<Post>): Promise<Post> {
  const startOver = (): Draft => {
    const change = { key: randomId(), tries: [], amendments: 0 };
    note(draft, change);
    return { ...draft, ...change };
  };
  let first: Post | undefined;
  try {
    try {
      return await attempt(draft, fields, () => creation.create(fields, draft.key));
    } catch (error) {
      if (reasonOf(error) !== "KEY_REUSED") throw error;
    }
    first = await findEarlier(draft, creation);
  } catch (error) {
    if (reasonOf(error) !== creation.deletedReason || draft.tries.length === 0) throw error;
    return createOnce(startOver(), fields, creation);
  }
  if (first === null) throw fault("OUTAGE"); // It is there, but cannot be read, and so not given the newer text.
  // A post that has been edited by other means holds words that this draft must not replace.
  const amendments = draft.amendments ?? 0;
  if (first === undefined || first.version > 1 + amendments) {
    startOver();
    throw fault("KEY_REUSED");
  }
  requireWriter(draft);
  note(draft, { amendments: amendments + 1 });
  return creation.amend(first, fields).catch((error: unknown) => {
    if (!isInDoubt(error)) note(draft, { amendments });
    throw error;
  });
}

/** The key is taken, so one of the tries arrived. To repeat that one returns its post, and the others are refused. */
async function findEarlier<Post>(draft: Draft, { create }: Creation<Post>): Promise<Post | undefined> {
  for (const fields of draft.tries) {
    requireWriter(draft);
    try {
      return await create(fields, draft.key);
    } catch (error) {
      if (reasonOf(error) !== "KEY_REUSED") throw error;
    }
  }
  return undefined;
}

/** The fields that both this draft and someone else have changed, to different texts. */
export function conflictsOf(draft: Draft | undefined, saved: Saved): string[] {
  if (!draft || draft.version === saved.version) return [];
  return Object.keys(changesOf(draft.fields, saved.fields)).filter((field) =>
    ![draft.base, ...draft.tries].some((known) => isAlike(field, known[field], saved.fields[field])));
}

/** Lets the draft replace a saved text that its writer has been shown. */
export function overrule(draft: Draft, saved: Saved): void {
  note(draft, { base: saved.fields });
}

export interface Edit {
  update: (changes: Partial<Fields>, expectedVersion: number) => Promise<unknown>;
  reread: () => Promise<Saved>;
}

/** Sends only what has changed, and nothing if nothing has. Others' changes to other fields are no obstacle. */
export async function saveEdit(draft: Draft, shown: Saved, { update, reread }: Edit): Promise<void> {
  const saveOver = async (saved: Saved): Promise<void> => {
    if (conflictsOf(draft, saved).length > 0) throw fault("CONFLICT_SHOWN");
    const changes = changesOf(draft.fields, saved.fields);
    if (Object.keys(changes).length > 0) await attempt(draft, draft.fields, () => update(changes, saved.version));
  };
  try {
    await saveOver(draft.tries.length > 0 ? await reread() : shown);
  } catch (error) {
    if (reasonOf(error) !== "EDITED_MEANWHILE") throw error;
    await saveOver(await reread());
  }
}
