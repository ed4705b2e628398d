import { Fragment, type ReactNode, useLayoutEffect } from "react";
import { useVisit } from "../place/visit";
import { Store, useStore } from "../store";

const opened = new Store<{ id: number; dialog: ReactNode } | null>(null);
let lastId = 0;

/** Opens a dialog that outlives the row it is about, which may be hidden or deleted meanwhile. */
export function openDialog(render: (close: () => void) => ReactNode): void {
  const id = ++lastId;
  const close = (): void => {
    if (opened.get()?.id === id) opened.set(null);
  };
  opened.set({ id, dialog: render(close) });
}

/** Key it by the user. Its dialog closes when they or the page change. */
export function DialogHost(): ReactNode {
  const visit = useVisit();
  const open = useStore(opened);
  useLayoutEffect(() => () => { opened.set(null); }, [visit]);
  return open && <Fragment key={open.id}>{open.dialog}</Fragment>;
}
