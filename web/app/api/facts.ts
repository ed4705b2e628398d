// The newest known value of each field of each article, comment, user and board. Answers and live messages
// arrive in any order, so each value carries the time that it is good for, and the later time wins. A
// component passes what its own query gave through useCurrent, and so shows what any other has learnt since.

import { useSyncExternalStore } from "react";
import { Store, useStore } from "../store";

type Values = Record<string, unknown>;

interface Entity {
  values: Values;
  times: Record<string, number>;
  characters: number;
}

/** When the values of one answer were true, by performance.now. */
export interface Moment {
  at: number;
  /** For what a write has set: no read that began before its answer knows better. Others move the counts, so those keep `at`. */
  writtenAt?: number;
}

const maxCharacters = 8_000_000;
const charactersPerField = 50;
const maxGone = 1000;

const entities = new Map<string, Entity>();
const changes = new Store(null);
const gone = new Store<ReadonlyMap<string, number>>(new Map());
let characters = 0;

/** Takes in every object with an `id`. In a partial answer a null means "unknown", and replaces nothing. */
export function learn(data: unknown, moment: Moment, isPartial = false): void {
  for (const object of objectsIn(data)) {
    if (typeof object.id === "string") merge(object.id, object, moment, isPartial);
  }
  for (const [id, entity] of entities) {
    if (characters <= maxCharacters) break;
    entities.delete(id);
    characters -= entity.characters;
  }
  changes.set(null);
}

function* objectsIn(value: unknown): Generator<Values> {
  if (typeof value !== "object" || value === null) return;
  yield value as Values;
  for (const child of Object.values(value)) yield* objectsIn(child);
}

function merge(id: string, object: Values, { at, writtenAt = at }: Moment, isPartial: boolean): void {
  const old = entities.get(id) ?? { values: {}, times: {}, characters: 0 };
  if (Number(object.version) < Number(old.values.version)) return;
  if (at > (gone.get().get(id) ?? Infinity)) gone.set(new Map([...gone.get()].filter(([other]) => other !== id)));

  const values = new Map(Object.entries(old.values));
  for (const [field, value] of Object.entries(object)) {
    const time = field.endsWith("Count") ? at : writtenAt;
    if (time < (old.times[field] ?? -Infinity) || (value === null && isPartial)) continue;
    old.times[field] = time;
    // Queries select different parts of a nested object, so each keeps its own.
    if (typeof value === "object" && value !== null && !Array.isArray(value)) values.delete(field);
    else values.set(field, value);
  }
  const size = [...values.values()].reduce<number>((sum, value) => sum + charactersPerField + (typeof value === "string" ? value.length : 0), 0);
  characters += size - old.characters;
  entities.delete(id); // A Map keeps the order of insertion, and the oldest are dropped first.
  entities.set(id, { values: Object.fromEntries(values), times: old.times, characters: size });
}

export function markGone(id: string): void {
  gone.set(new Map([...gone.get(), [id, performance.now()] as const].slice(-maxGone)));
}

export function forgetFacts(): void {
  entities.clear();
  characters = 0;
  gone.set(new Map());
  changes.set(null);
}

export function useCurrent<Item extends { id: string } | null | undefined>(item: Item): Item {
  const values = useSyncExternalStore(changes.subscribe, () => item && entities.get(item.id)?.values);
  return item && values ? { ...item, ...values } : item;
}

/** Returns a test for what has been deleted since it was read. */
export function useIsGone(): (id: string) => boolean {
  const ids = useStore(gone);
  return (id) => ids.has(id);
}

/** Whether an answer with no error has said that the field is null. In any other, a null may only mean "unknown". */
export function useIsKnownNull(id: string, field: string): boolean {
  return useSyncExternalStore(changes.subscribe, () => entities.get(id)?.values[field] === null);
}
