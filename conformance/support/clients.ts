import { inspect } from "node:util";

import type { FormattedExecutionResult, GraphQLFormattedError } from "graphql";
import * as sse from "graphql-sse";
import * as ws from "graphql-ws";
import WebSocket from "ws";

import { authorization, type Operation } from "./api.ts";
import { eventually } from "./wait.ts";

interface Sink {
  next(result: unknown): void;
  error(error: unknown): void;
  complete(): void;
}

/** What the two libraries' clients have in common. */
export interface Client {
  subscribe(operation: Operation, sink: Sink): () => void;
  dispose(): unknown;
}

// Only the pace of retries is ours. Whether to retry is each library's own decision.
const retryAttempts = 1000;
const shortly = () => new Promise<void>((resolve) => setTimeout(resolve, 100));

export const clients: Record<string, (url: string, token?: string) => Client> = {
  "graphql-ws": (url, token) =>
    ws.createClient({
      url: url.replace("http", "ws"),
      webSocketImpl: WebSocket,
      connectionParams: authorization(token),
      retryAttempts,
      retryWait: shortly,
      // By default it gives up when a connection is refused, as one is while any server restarts.
      shouldRetry: () => true,
    }),
  "graphql-sse": (url, token) => sse.createClient({ url, headers: authorization(token), retryAttempts, retry: shortly }),
};

/** All that a client has told its caller about one operation. */
export class Transcript {
  readonly data: unknown[] = [];
  readonly errors: GraphQLFormattedError[] = [];
  ended = false;

  constructor(client: Client, operation: Operation) {
    client.subscribe(operation, {
      next: (result) => {
        const { data, errors = [] } = result as FormattedExecutionResult;
        if (data) this.data.push(data);
        this.errors.push(...errors);
      },
      error: (error) => {
        // An array is the server's refusal. Anything else is the connection's failure.
        this.errors.push(...(Array.isArray(error) ? (error as GraphQLFormattedError[]) : [{ message: inspect(error) }]));
        this.ended = true;
      },
      complete: () => (this.ended = true),
    });
  }

  get codes(): unknown[] {
    return this.errors.map(({ extensions }) => extensions?.code);
  }

  untilEnded(): Promise<this> {
    return eventually(() => {
      if (!this.ended) throw new Error(`the operation has not ended: ${inspect(this)}`);
      return this;
    });
  }
}
