import { useEffect, useEffectEvent } from "react";
import { Store, useStore } from "../store";
import { detailsOf } from "./errors";
import { learn } from "./facts";
import type { Operation } from "./graphql";
import { encode, type Envelope, faultIn } from "./request";
import { isConnected, socket } from "./socket";

const maxRetryDelay = 10_000;
/** The protocol does not say when a subscription has begun. This also outlasts the second for which guests share an answer. */
const startDelay = 1200;

const interrupted = new Store<readonly symbol[]>([]);

/** Whether some part of the page has stopped following the site. */
export function useIsInterrupted(): boolean {
  return useStore(interrupted).length > 0;
}

interface Listener<Data> {
  onMessage?: (data: Data) => void;
  /** Messages flow now. Nothing tells of what happened before the first start, or between two. */
  onStart?: (afterGap: boolean) => void;
  /** For what is on every page: its failure must not make each of them say that its updates have stopped. */
  isQuiet?: boolean;
}

/** Keeps a subscription open, however it ends, and passes its messages to `facts`. Null variables pause it. */
export function useLive<Data, Variables>(subscription: Operation<Data, Variables>, variables: Variables | null, listener: Listener<Data>): void {
  const onMessage = useEffectEvent((data: Data) => listener.onMessage?.(data));
  const onStart = useEffectEvent((afterGap: boolean) => listener.onStart?.(afterGap));
  const encoded = variables && JSON.stringify(variables);
  const { isQuiet = false } = listener;
  useEffect(() => {
    if (encoded) return follow(subscription, JSON.parse(encoded) as Variables, { onMessage, onStart, isQuiet });
  }, [subscription, encoded, isQuiet]);
}

function follow<Data, Variables>(subscription: Operation<Data, Variables>, variables: Variables, listener: Required<Listener<Data>>): () => void {
  const name = Symbol();
  const setInterrupted = (is: boolean): void => { interrupted.set([...interrupted.get().filter((other) => other !== name), ...(is ? [name] : [])]); };
  let failures = 0;
  let timer: number | undefined;
  let close: () => void;

  function open(): void {
    let isOpen = true;
    const awaitStart = (): void => {
      if (!isConnected.get()) return;
      timer = window.setTimeout(() => {
        listener.onStart(failures > 0);
        failures = 0;
        setInterrupted(false);
      }, startDelay);
    };
    const ended = (isOver: boolean): void => {
      if (!isOpen) return;
      close();
      // Most likely what it watched is gone. A read will show that, and then nobody wants it any more.
      if (isOver) listener.onStart(true);
      setInterrupted(!isOver && !listener.isQuiet);
      timer = window.setTimeout(open, retryDelay(failures++));
    };
    const unwatch = isConnected.subscribe(awaitStart);
    const unsubscribe = socket.subscribe(encode(subscription, variables), {
      next: (message) => {
        const { data } = message as Envelope<Data>;
        const error = faultIn(message as Envelope<Data>);
        if (!data) {
          ended(detailsOf(error).code === "NOT_FOUND");
          return;
        }
        learn(data, { at: performance.now() }, !!message.errors);
        listener.onMessage(data);
      },
      error: () => { ended(false); },
      complete: () => { ended(true); },
    });
    close = () => {
      isOpen = false;
      clearTimeout(timer);
      unwatch();
      unsubscribe();
    };
    awaitStart();
  }

  open();
  return () => {
    close();
    setInterrupted(false);
  };
}

/** Grows with each failure, and is spread out so that a restarted server is not met by everyone at once. */
function retryDelay(failures: number): number {
  return Math.min(500 * 2 ** failures, maxRetryDelay) * (0.5 + Math.random() / 2);
}
