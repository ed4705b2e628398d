const prefix = "madang:";

/** JSON in one of the browser's storages. A browser may refuse storage or have none left, so nothing here throws. */
class Shelf {
  constructor(private readonly storage: () => Storage) {}

  get(key: string): unknown {
    return attempt(() => parse(this.storage().getItem(prefix + key)), null);
  }

  /** Null removes the key. It returns whether the browser took the change. */
  set(key: string, value: unknown): boolean {
    return attempt(() => {
      if (value === null) this.storage().removeItem(prefix + key);
      else this.storage().setItem(prefix + key, JSON.stringify(value));
      return true;
    }, false);
  }

  keys(start: string): string[] {
    return attempt(() => Object.keys(this.storage()), []).filter((key) => key.startsWith(prefix + start)).map((key) => key.slice(prefix.length));
  }
}

export const browserStorage = new Shelf(() => localStorage);
export const tabStorage = new Shelf(() => sessionStorage);

/** Tells of what other tabs write to the keys that begin with start. */
export function onOtherTabs(start: string, changed: (value: unknown, key: string) => void): void {
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(prefix + start)) changed(parse(newValue), key.slice(prefix.length));
  });
}

export function randomId(): string {
  // randomUUID exists only on HTTPS.
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("");
}

function parse(json: string | null): unknown {
  return attempt(() => JSON.parse(json ?? "null") as unknown, null);
}

function attempt<Result>(work: () => Result, fallback: Result): Result {
  try {
    return work();
  } catch {
    return fallback;
  }
}
