import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { useIsGone } from "../api/facts";
import { useText } from "../i18n";
import { Gaps, Pending } from "../ui/states";
import type { Scrolled } from "./useScroll";

interface Props<Item> {
  list: Scrolled<Item>;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

export function Scroll<Item extends { id: string }>({ list, empty, children }: Props<Item>): ReactNode {
  const isGone = useIsGone();
  if (!list.data) return <Pending query={list} />;
  return (
    <>
      {!list.loadMore && list.data.every(({ id }) => isGone(id)) ? empty : children(list.data)}
      <Gaps query={list} />
      {list.loadMore && <More load={list.loadMore} isPaused={list.isLoading || !!list.error} />}
    </>
  );
}

/** A button, for the keyboard, that presses itself as it comes near the screen. */
function More({ load, isPaused }: { load: () => void; isPaused: boolean }): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const onNear = useEffectEvent(load);
  useEffect(() => {
    if (isPaused || !button.current) return;
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) onNear();
    }, { rootMargin: "400px" });
    observer.observe(button.current);
    return () => { observer.disconnect(); };
  }, [isPaused]);
  return <button type="button" className="more" ref={button} onClick={load}>{useText().more}</button>;
}
