import { EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { useText } from "../i18n";
import { Store, useStore } from "../store";
import type { Authored } from "./Author";
import { useIsBlocked } from "./blocks";

const maxOpened = 1000;

/** A post that was opened in a list is open on its own page too, until a reload. */
const opened = new Store<readonly string[]>([]);

/** Whether to show `Folded` in the place of a post, as the viewer blocks its author. */
export function useIsFolded({ id, author }: Authored): boolean {
  const isBlocked = useIsBlocked();
  return !useStore(opened).includes(id) && isBlocked(author);
}

export function Folded({ id }: { id: string }): ReactNode {
  const t = useText();
  const open = (): void => {
    opened.set([...opened.get().slice(-maxOpened), id]);
    // The button goes, and the keyboard's place must not go with it.
    requestAnimationFrame(() => document.querySelector<HTMLElement>(`[data-place="${id}"] a`)?.focus({ preventScroll: true }));
  };
  return <p className="meta folded"><EyeOff /><span>{t.foldedPost}</span><button type="button" className="quiet" onClick={open}>{t.showPost}</button></p>;
}
