// The playground remembers what one example gives and the next one needs, so that nothing has to
// be copied between tabs: a session's `token`, and the `id` under `board` as `boardId`, and so on.
// It is kept in localStorage, because trying a subscription takes a second window.

export type Memory = Partial<Record<string, string>>;

const storageKey = "madang:playground";
const entities = ["board", "article", "comment"];

/** Stands in for storage once the browser has refused that. */
let unstored: string | undefined;

export function stored() {
  try {
    return unstored ?? localStorage.getItem(storageKey) ?? "{}";
  } catch {
    return "{}";
  }
}

export const recall = (json = stored()) => JSON.parse(json) as Memory;

export function remember(response: unknown) {
  store({ ...recall(), ...Object.fromEntries(findings(response)) });
}

export function forgetToken() {
  store({ ...recall(), token: undefined });
}

/** The account stays, as nothing else knows its password. */
export function forget() {
  const { handle, password } = recall();
  store({ handle, password });
}

/** Gives this browser a handle and a password of its own, for the examples to sign up with. */
export function inventAccount() {
  const random = (words: number) => Array.from(crypto.getRandomValues(new Uint32Array(words)), (word) => word.toString(36)).join("");
  if (!recall().handle) store({ ...recall(), handle: `visitor_${random(1)}`, password: random(4) });
}

/** Calls back on each change, from any window, until the returned function is called. */
export function watch(changed: () => void) {
  addEventListener("storage", changed);
  return () => {
    removeEventListener("storage", changed);
  };
}

function store(memory: Memory) {
  try {
    localStorage.setItem(storageKey, JSON.stringify(memory));
    unstored = undefined;
  } catch {
    unstored = JSON.stringify(memory);
  }
  dispatchEvent(new Event("storage")); // the browser tells only the other windows
}

function* findings(value: unknown, parent = ""): Generator<[string, string]> {
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    if (typeof child !== "string") yield* findings(child, key);
    else if (key === "token") yield [key, child];
    else if (key === "id" && entities.includes(parent)) yield [`${parent}Id`, child];
  }
}
