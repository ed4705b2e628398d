import { QueryClient, useQuery } from "@tanstack/react-query";
import type { Operation } from "./graphql";
import { type Answer, encode, request } from "./request";

/** Whatever is shown from here is read again at once. Lists do not move under a reader who only changes tabs. */
export const queries = new QueryClient({ defaultOptions: { queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false } } });

export interface Loaded<Data> {
  /** It is never the data of an earlier key, and a read that fails leaves it as it was. */
  data: Data | undefined;
  error: Error | undefined;
  /** Reads again, after any read that is on its way. */
  reload: () => void;
}

interface Options {
  /** Shows nothing from the cache. Use it for whatever fills a form. */
  fresh?: boolean;
  enabled?: boolean;
  refetchInterval?: number | (() => number);
}

export function useLoaded<Data>(key: unknown[], load: () => Promise<Answer<Data>>, { fresh, ...options }: Options = {}): Loaded<Data> {
  const { data, error, isFetching } = useQuery({ queryKey: key, queryFn: load, ...options, ...(fresh && { gcTime: 0 }) });
  return { data: data?.data, error: isFetching ? undefined : (error ?? data?.error), reload: () => void reread(key) };
}

export function useRead<Data extends object, Variables>(query: Operation<Data, Variables>, variables: Variables, options?: Options): Loaded<Data> {
  return useLoaded([encode(query, variables).operationName, variables, !!options?.fresh], () => request(query, variables), options);
}

/** A read that is on its way may be too old, but to cancel it could starve a slow connection. So another follows it. */
export async function reread(queryKey: unknown[]): Promise<void> {
  const refetch = (): Promise<void> => queries.refetchQueries({ queryKey, type: "active" }, { cancelRefetch: false });
  if (queries.isFetching({ queryKey }) > 0) await refetch();
  await refetch();
}
