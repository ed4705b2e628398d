import { reread } from "../api/read";

/** Lists, counts and the queue follow an action a moment later, and all else within two seconds. */
const lags = [500, 2000];

let timers: number[] = [];

/** Reads all that is on the screen again, as one action can change any of it. */
export function refresh(): void {
  timers.forEach(clearTimeout);
  timers = [0, ...lags].map((lag) => window.setTimeout(() => void reread([]).then(rescueFocus), lag));
}

/** The row that had the keyboard's focus may be gone. */
export function rescueFocus(): void {
  requestAnimationFrame(() => {
    if (document.activeElement === document.body) document.getElementById("main")?.focus({ preventScroll: true });
  });
}
