import { createClient as createSocket } from "graphql-ws";
import { Client, fetchExchange, subscriptionExchange } from "urql";
import { createCache } from "./cache";

const maxRetryDelay = 10_000;

/** Fires "reconnect" when a dropped socket is back, and so messages may have been missed. */
export const connection = new EventTarget();

/** Grows with each attempt, and is spread out so that a restarted server is not met by everyone at once. */
export function retryDelay(attempt: number): number {
  return Math.min(500 * 2 ** attempt, maxRetryDelay) * (0.5 + Math.random() / 2);
}

/** A client for one session. The cookie signs in both its requests and its socket. */
export function createApi(): { client: Client; dispose: () => void } {
  const socket = createSocket({
    url: new URL("/graphql", location.origin.replace(/^http/, "ws")).href,
    lazyCloseTimeout: 30_000,
    retryAttempts: Infinity,
    shouldRetry: () => true,
    retryWait: (attempt) => new Promise((resolve) => setTimeout(resolve, retryDelay(attempt))),
    on: {
      connected: (_socket, _payload, wasRetry) => {
        if (wasRetry) connection.dispatchEvent(new Event("reconnect"));
      },
    },
  });
  const client = new Client({
    url: "/graphql",
    preferGetMethod: false,
    // By default urql offers to take an event stream too, and guests cannot share one of those.
    fetchOptions: { headers: { Accept: "application/graphql-response+json" } },
    exchanges: [
      createCache(),
      fetchExchange,
      subscriptionExchange({
        forwardSubscription: (request) => ({
          subscribe: (sink) => ({ unsubscribe: socket.subscribe({ ...request, query: request.query ?? "" }, sink) }),
        }),
      }),
    ],
  });
  return { client, dispose: () => void socket.dispose() };
}
