import { useLayoutEffect, useState } from "react";
import { untilUploaded } from "../photos/queue";
import { useSession } from "../session/session";
import { randomId } from "../storage";
import { Store, useStore } from "../store";
import { choose, chosen, type Draft, draftById, drafts, type Fields, type Home, isSame, openSlots, put, putTyped, remove, slotOf, unstored } from "./store";

/** The editors whose draft is being sent. It is kept here, as a writer can leave and come back meanwhile. */
const sending = new Store<readonly string[]>([]);

export interface DraftHandle<Values extends Fields> {
  draft: Draft | undefined;
  /** What the form shows: the draft, over what is saved. */
  values: Values;
  isChanged: boolean;
  /** The draft is from before this editor opened, and has not been touched since. */
  isRestored: boolean;
  isStored: boolean;
  isSending: boolean;
  change: (field: keyof Values & string, value: string) => void;
  discard: () => void;
  /** Waits for the draft's photos, runs work, and ends the draft if that succeeds. Whatever was typed meanwhile stays. */
  submit: <Result>(work: (draft: Draft) => Promise<Result>) => Promise<Result>;
}

/** The writer's drafts, newest first. */
export function useDrafts(): Draft[] {
  const { writer } = useSession();
  return useStore(drafts).filter(({ user }) => user === writer?.id);
}

/** The text of one form, which is lost only when its writer discards it. Key the component by `home.editor`. */
export function useDraft<Values extends Fields>(home: Home, saved: Values): DraftHandle<Values> {
  const user = useSession().writer?.id ?? "";
  const slot = slotOf({ user, editor: home.editor });
  const choice = useStore(chosen)[slot];
  const draft = useStore(drafts).find(({ id }) => id === choice?.id);
  const isSending = useStore(sending).includes(slot);
  const [isTouched, setTouched] = useState(false);
  const current = (): Draft | undefined => draftById(chosen.get()[slot]?.id);
  const blank = (): Draft => ({ ...home, id: randomId(), user, fields: {}, base: {}, key: randomId(), tries: [], changedAt: 0 });

  useLayoutEffect(() => {
    const latest = draftById(chosen.get()[slot]?.id) ?? drafts.get().find((other) => slotOf(other) === slot);
    if (latest) choose(latest);
    openSlots.add(slot);
    return () => { openSlots.delete(slot); };
  }, [slot]);

  const isChanged = Object.keys(changesOf(draft?.fields ?? {}, saved)).length > 0;
  return {
    draft, isChanged, isSending,
    values: { ...saved, ...draft?.fields },
    isRestored: isChanged && !isTouched && !isSending,
    isStored: !useStore(unstored).includes(draft?.id ?? ""),
    change: (field, value) => {
      const old = current() ?? blank();
      // While a save is on its way or in doubt, what is saved is no guide to what has changed.
      const isSettled = !isSending && old.tries.length === 0;
      const fields = Object.fromEntries(Object.entries({ ...old.fields, [field]: value }).filter(([name, text]) => !isSettled || text !== saved[name]));
      const base = field in old.fields ? old.base : { ...old.base, [field]: saved[field] ?? "" };
      setTouched(true);
      if (Object.keys(fields).length > 0) putTyped({ ...old, ...home, fields, base });
      else remove(old);
    },
    discard: () => {
      if (draft) remove(draft);
    },
    submit: async (work) => {
      setTouched(true);
      sending.set([...sending.get(), slot]);
      try {
        await untilUploaded(current()?.fields.images);
        const sent = current() ?? blank();
        const result = await work(sent);
        const now = draftById(sent.id) ?? current();
        if (now && isSame(now.fields, sent.fields)) remove(now, true);
        else if (now) put({ ...now, base: { ...now.base, ...sent.fields } });
        return result;
      } finally {
        sending.set(sending.get().filter((other) => other !== slot));
      }
    },
  };
}

/** Whether the server would store the two alike. It keeps a body as it is, and trims all else. */
export function isAlike(field: string, a: string | undefined, b: string | undefined): boolean {
  return field === "body" ? a === b : a?.trim() === b?.trim();
}

/** The fields that a save has to send. Those that this writer never touched are not among them. */
export function changesOf(fields: Partial<Fields>, saved: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([field, value]) => !isAlike(field, value, saved[field])));
}
