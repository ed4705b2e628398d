import { queries } from "../api/read";

// A guest's first page comes whole from the server (web/pages), in the app's own markup. The app loads unseen
// behind it, and takes its place when it has all that it asked for.

const pollInterval = 30;
/** Past this the app shows what it has, with its own notices of what is missing. */
const patience = 5000;

export function isServedPageShown(): boolean {
  return !!document.getElementById("served");
}

export function takeOver(root: HTMLElement): void {
  const began = performance.now();
  let wasReady = false;
  const look = (): void => {
    // One answer may lead to the next question, so the app must be at rest twice in a row.
    const isReady = !!root.querySelector("main") && !root.querySelector(".loading") && queries.isFetching() === 0;
    if ((isReady && wasReady) || performance.now() - began > patience) document.getElementById("served")?.remove();
    wasReady = isReady;
    if (isServedPageShown()) setTimeout(look, pollInterval);
  };
  look();
}

/** Phones share a page's canonical address, which must not stay that of the first page. */
export function dropServedHead(): void {
  for (const tag of document.head.querySelectorAll("[data-served]")) tag.remove();
}
