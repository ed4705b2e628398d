import { useState } from "react";
import { NavigationType, useNavigationType } from "react-router";
import { type AnyVariables, type CombinedError, type TypedDocumentNode, useClient, useQuery } from "urql";

export interface Loaded<Data> {
  data: Data | undefined;
  error: CombinedError | undefined;
  /** The data is from the cache, and a fresh answer is on its way. */
  stale: boolean;
  reload: () => void;
}

/**
 * A screen's data. A new visit shows what is cached and refreshes it. Back shows only what is cached,
 * so that the page is as it was left and its scroll position still fits.
 */
export function usePageQuery<Data, Variables extends AnyVariables>(query: TypedDocumentNode<Data, Variables>, variables: Variables): Loaded<Data> {
  const wentBack = useNavigationType() === NavigationType.Pop;
  const [{ data, error, fetching, stale }, execute] = useQuery({ query, variables, requestPolicy: wentBack ? "cache-first" : "cache-and-network" });
  return {
    data,
    stale,
    error: fetching ? undefined : error,
    reload: () => { execute({ requestPolicy: "network-only" }); },
  };
}

export interface Action {
  busy: boolean;
  error: Error | undefined;
  /** Runs work unless it is running already, and keeps what it throws. */
  run: (work: (send: Send) => Promise<unknown>) => void;
}

/** Sends a mutation, and throws unless it took effect. */
export type Send = <Data extends object, Variables extends AnyVariables>(
  mutation: TypedDocumentNode<Data, Variables>,
  variables: Variables,
) => Promise<{ [Field in keyof Data]: NonNullable<Data[Field]> }>;

export function useAction(): Action {
  const client = useClient();
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const send: Send = async (mutation, variables) => {
    const { data, error } = await client.mutation(mutation, variables);
    // An error beside a payload is about one of its fields. The write itself is done.
    if (!data || Object.values(data).includes(null)) throw error ?? new Error("the server sent no answer");
    return data as never;
  };
  return {
    busy: state.busy,
    error: state.error,
    run: (work) => {
      if (state.busy) return;
      setState({ busy: true });
      work(send).then(
        () => { setState({ busy: false }); },
        (error: unknown) => { setState({ busy: false, error: error as Error }); },
      );
    },
  };
}

export interface Refusal {
  code: string;
  message: string;
  field?: string;
  retryAfterSeconds?: number;
}

/** The server's reason for an error, if it gave one. */
export function refusalOf(error: unknown): Refusal | undefined {
  const first = (error as Partial<CombinedError> | undefined)?.graphQLErrors?.[0];
  return first && ({ ...first.extensions, message: first.message } as Refusal);
}

/** Drops the items that were deleted, or could not be read, while their list was. */
export function present<Item>(nodes: readonly (Item | null)[] | undefined): Item[] {
  return nodes?.filter((node) => node !== null) ?? [];
}
