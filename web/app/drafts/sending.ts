// How a draft becomes a post exactly once, and how an edit is saved over nobody's words.

import { fault, isInDoubt, reasonOf } from "../api/errors";
import { session } from "../session/session";
import { randomId } from "../storage";
import { type Draft, draftById, type Fields, isSame, put } from "./store";
import { changesOf, isAlike } from "./useDraft";

const maxTries = 10;
/** The server keeps an idempotency key for 24 hours. The last is left as a margin. */
const keyLifetime = 23 * 60 * 60_000;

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
  if (draft.tries.length === 0) note(draft, { firstTriedAt: Date.now() });
  // The first is the likeliest to have arrived, so it is never the one to make room.
  if (isNew) note(draft, { tries: [...draft.tries.slice(0, maxTries - 1), fields] });
  try {
    return await work();
  } catch (error) {
    if (!isInDoubt(error)) note(draft, { tries: draft.tries });
    throw error;
  }
}

/** Whether a try may have arrived so long ago that the server would take its retry for a new post. */
export function mayPostTwice({ tries, firstTriedAt }: Draft, now: number): boolean {
  return tries.length > 0 && firstTriedAt !== undefined && now - firstTriedAt > keyLifetime;
}

export interface Creation<Post> {
  create: (fields: Fields, idempotencyKey: string) => Promise<Post>;
  /** Reads the text that a post has now. */
  read: (id: string) => Promise<{ data: Saved | null }>;
  /** Gives a post that an earlier try made the text of this one. */
  amend: (id: string, fields: Fields, expectedVersion: number) => Promise<Post>;
  /** The reason with which the API answers the retry of a post that has since been deleted. */
  deletedReason: string;
}

/** A null post is one that was made, but cannot be read just now. */
export async function createOnce<Post extends { id: string; version: number } | null>(draft: Draft, fields: Fields, creation: Creation<Post>): Promise<Post> {
  const startOver = (): Draft => {
    const change = { key: randomId(), tries: [] };
    note(draft, change);
    return { ...draft, ...change };
  };
  let post: Post | undefined;
  let beganAsThis = true;
  try {
    post = await attempt(draft, fields, () => creation.create(fields, draft.key)).catch((error: unknown) => {
      if (reasonOf(error) !== "KEY_REUSED") throw error;
      beganAsThis = false;
      return findEarlier(draft, creation);
    });
  } catch (error) {
    if (reasonOf(error) !== creation.deletedReason || draft.tries.length === 0) throw error;
    return createOnce(startOver(), fields, creation);
  }
  const settled = post === undefined ? undefined : await bringUpToDate(draft, fields, { post, beganAsThis }, creation);
  if (settled !== undefined) return settled;
  startOver();
  throw fault("KEY_REUSED");
}

/** Gives the draft's post the draft's text. It returns undefined if that would replace words that were written elsewhere. */
async function bringUpToDate<Post extends { id: string; version: number } | null>(
  draft: Draft, fields: Fields, { post, beganAsThis }: { post: Post; beganAsThis: boolean }, { read, amend }: Creation<Post>,
): Promise<Post | undefined> {
  // An amendment is a second try, so with fewer this draft has never changed its post.
  if (beganAsThis && (draft.tries.length < 2 || post?.version === 1)) return post;
  if (!post) throw fault("OUTAGE");
  const amendAt = (version: number): Promise<Post> => attempt(draft, fields, () => amend(post.id, fields, version));
  if (post.version === 1) return amendAt(1);

  const { data: saved } = await read(post.id);
  if (!saved) throw fault("GONE");
  const isSaved = (text: Fields): boolean => Object.entries(saved.fields).every(([field, value]) => isAlike(field, value, text[field] ?? ""));
  if (isSaved(fields)) return post;
  if (draft.tries.some(isSaved)) return amendAt(saved.version);
  return beganAsThis ? post : undefined;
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
  /** `before` is what that version holds. */
  update: (changes: Partial<Fields>, expectedVersion: number, before: Fields) => Promise<unknown>;
  reread: () => Promise<Saved>;
}

/** Sends only what has changed, and nothing if nothing has. Others' changes to other fields are no obstacle. */
export async function saveEdit(draft: Draft, shown: Saved, { update, reread }: Edit): Promise<void> {
  const saveOver = async (saved: Saved): Promise<void> => {
    if (conflictsOf(draft, saved).length > 0) throw fault("CONFLICT_SHOWN");
    const changes = changesOf(draft.fields, saved.fields);
    if (Object.keys(changes).length > 0) await attempt(draft, draft.fields, () => update(changes, saved.version, saved.fields));
  };
  try {
    await saveOver(draft.tries.length > 0 ? await reread() : shown);
  } catch (error) {
    if (reasonOf(error) !== "EDITED_MEANWHILE") throw error;
    await saveOver(await reread());
  }
}
