import { ApolloClient, ApolloLink, HttpLink } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { OperationTypeNode } from "graphql";
import { createClient } from "graphql-ws";
import { tap } from "rxjs";

import { newCache } from "./cache.ts";

export function connect(url: string, token: string | null, onSessionEnded: () => void): ApolloClient {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const socket = createClient({ url: url.replace("http", "ws"), connectionParams: headers, shouldRetry: () => true });
  const transport = ApolloLink.split(
    ({ operationType }) => operationType === OperationTypeNode.SUBSCRIPTION,
    new GraphQLWsLink(socket),
    new HttpLink({ uri: url, headers }),
  );
  const watchSession = new ApolloLink((operation, forward) =>
    forward(operation).pipe(
      tap(({ extensions }) => {
        if (extensions?.sessionEnded) onSessionEnded();
      }),
    ),
  );
  return new ApolloClient({ cache: newCache(), link: watchSession.concat(transport) });
}
