import { useRef, useState } from "react";
import { confirmViewer } from "../session/session";
import type { Operation } from "./graphql";
import { queries } from "./read";
import { request } from "./request";

type Payloads<Data> = { [Field in keyof Data]: NonNullable<Data[Field]> };

/** Sends a mutation as the user whom the page shows, and throws unless it is known to have taken effect. */
export async function send<Data extends object, Variables>(mutation: Operation<Data, Variables>, variables: Variables): Promise<Payloads<Data>> {
  await confirmViewer();
  try {
    return (await request(mutation, variables)).data as Payloads<Data>;
  } finally {
    // Any page that Back could return to may have changed.
    queries.removeQueries({ type: "inactive" });
  }
}

export interface Action {
  busy: boolean;
  error: unknown;
  /** Runs work unless it is running already, and keeps what it throws. */
  run: (work: () => Promise<unknown>) => void;
}

export function useAction(onError?: (error: unknown) => void): Action {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const running = useRef(false);
  return {
    busy: state.busy,
    error: state.error,
    run: (work) => {
      if (running.current) return;
      running.current = true;
      setState({ busy: true });
      work().then(
        () => { setState({ busy: false }); },
        (error: unknown) => {
          setState({ busy: false, error });
          onError?.(error);
        },
      ).finally(() => { running.current = false; });
    },
  };
}
