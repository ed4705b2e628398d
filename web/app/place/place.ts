// The reader's place is the rows at the top of the screen, and not a number of pixels: rows come and go above
// them. A page arrives in parts, so the place is held, through every change of the page, until the reader moves.
// An element takes part by having `data-place`.

import { useLayoutEffect } from "react";
import { useLocation } from "react-router";
import { isServedPageShown } from "../shell/served";
import { currentVisit, recallVisit, rememberVisit } from "./visit";

interface Place {
  /** Several, in case the first is deleted. One without a `top` goes to the top of the screen. */
  marks: { id: string; top?: number }[];
  /** For when none of them is there. */
  y: number;
}

const marksKept = 4;
const movements = ["wheel", "touchstart", "keydown", "pointerdown"];

let held: Place | undefined;

function find({ marks }: Place): { element: HTMLElement; top?: number } | undefined {
  for (const { id, top } of marks) {
    const element = document.querySelector<HTMLElement>(`[data-place="${CSS.escape(id)}"]`);
    if (element) return { element, top };
  }
  return undefined;
}

/** Whether the place is in rows that have not been loaded yet. */
export function isSeekingPlace(): boolean {
  return !!held && held.marks.length > 0 && !find(held);
}

function measure(): Place {
  const marks: Place["marks"] = [];
  // At the very top the reader stays there, and sees what is new.
  for (const element of scrollY > 0 ? document.querySelectorAll<HTMLElement>("[data-place]") : []) {
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom > 0 && marks.push({ id: element.dataset.place ?? "", top }) === marksKept) break;
  }
  return { marks, y: scrollY };
}

/** Holds a place, and then notes where the reader goes. It returns what ends both. */
function keep(visit: string, place: Place): () => void {
  const page = document.documentElement;
  let aligned: { y: number; height: number } | undefined;
  let focused: HTMLElement | undefined;
  held = place;

  const release = (): void => { held = undefined; };
  // A scroll bar, or finding in the page, sends none of the movements.
  const releaseIfMoved = (): void => {
    if (aligned?.height === page.scrollHeight && Math.abs(aligned.y - scrollY) > 1) release();
  };
  const align = (): void => {
    if (!held) return;
    const mark = find(held);
    if (!mark) {
      // The reader may have scrolled the served page before the app came.
      if (!isServedPageShown()) scrollTo(0, held.y);
    } else if (mark.top !== undefined) {
      scrollBy(0, mark.element.getBoundingClientRect().top - mark.top);
    } else {
      mark.element.scrollIntoView();
      if (focused !== mark.element) mark.element.focus({ preventScroll: true });
      // An element that is not displayed yet refuses the focus, and must be asked again.
      if (document.activeElement === mark.element) focused = mark.element;
    }
    aligned = { y: scrollY, height: page.scrollHeight };
  };
  const note = (): void => {
    releaseIfMoved();
    if (!held && currentVisit() === visit) rememberVisit(visit, "place", measure());
  };

  const changes = new MutationObserver(align);
  const sizes = new ResizeObserver(align);
  const listening = new AbortController();
  const options = { signal: listening.signal, passive: true, capture: true };
  align();
  if (place.marks.length === 0 && place.y === 0) release();
  changes.observe(document.body, { childList: true, subtree: true });
  sizes.observe(document.body);
  for (const type of movements) addEventListener(type, release, options);
  for (const type of ["scroll", "click", "pagehide"]) addEventListener(type, note, options);
  return () => {
    changes.disconnect();
    sizes.disconnect();
    listening.abort();
  };
}

/** Opens each page where the reader left it, or else at what its `#` names, or else at the top. */
export function useKeptPlace(): void {
  const { key, hash } = useLocation();
  useLayoutEffect(() => {
    const left = key === "default" ? undefined : (recallVisit(key, "place") as Place | undefined);
    return keep(key, left ?? { marks: hash ? [{ id: hash.slice(1) }] : [], y: 0 });
  }, [key, hash]);
}
