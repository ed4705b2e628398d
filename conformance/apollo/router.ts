import { ApolloGateway, RemoteGraphQLDataSource } from "@apollo/gateway";
import { ApolloServer, type ApolloServerPlugin } from "@apollo/server";
import {
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import { startStandaloneServer } from "@apollo/server/standalone";
import { OperationTypeNode } from "graphql";

import { compose } from "./compose.ts";
import type { Subgraphs } from "./subgraphs.ts";

interface Context {
  token: string | undefined;
  address: string;
  signedViewer: string;
}

export interface Router {
  url: string;
  stop(): Promise<void>;
}

class SignedSource extends RemoteGraphQLDataSource<Context> {
  override willSendRequest({ request, context }: Parameters<NonNullable<RemoteGraphQLDataSource["willSendRequest"]>>[0]) {
    request.http?.headers.set("Madang-Viewer", (context as Context).signedViewer);
  }
}

/** Signs in once the operation is known, as only a query may use a cached session. */
function signIn(subgraphs: Subgraphs, sessionCacheMs: number): ApolloServerPlugin<Context> {
  return {
    requestDidStart: () =>
      Promise.resolve({
        async didResolveOperation({ operation, contextValue: context }) {
          const maxAgeMs = operation?.operation === OperationTypeNode.QUERY ? sessionCacheMs : 0;
          context.signedViewer = await subgraphs.signViewer(context.token, context.address, maxAgeMs);
        },
      }),
  };
}

/** Puts Apollo Gateway in front of the subgraphs, on loopback. It has none of our gateway's limits. */
export async function startRouter(subgraphs: Subgraphs, port = 0, sessionCacheMs = 0): Promise<Router> {
  // Otherwise the gateway reports to Apollo, and asks cloud metadata services where it runs.
  process.env.APOLLO_TELEMETRY_DISABLED = "true";
  const { supergraphSdl } = await compose(subgraphs);
  const server = new ApolloServer<Context>({
    gateway: new ApolloGateway({ supergraphSdl, buildService: ({ url }) => new SignedSource({ url }) }),
    includeStacktraceInErrorResponses: false,
    plugins: [
      signIn(subgraphs, sessionCacheMs),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
  const { url } = await startStandaloneServer(server, {
    listen: { host: "127.0.0.1", port },
    context: ({ req }) => {
      const token = /^Bearer (.+)$/i.exec(req.headers.authorization ?? "")?.[1];
      return Promise.resolve({ token, address: req.socket.remoteAddress ?? "", signedViewer: "" });
    },
  });
  return { url: `${url}graphql`, stop: () => server.stop() };
}
