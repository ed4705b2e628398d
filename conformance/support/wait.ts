import { setTimeout as pause } from "node:timers/promises";

/** Bounds every wait. It is generous, since only a failing test uses it up. */
export const patienceMs = 30_000;

const pollMs = 25;

/** Repeats the check until it does not throw. Out of patience, it throws the last failure. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      return await check();
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
    }
    await pause(pollMs);
  }
}
