import { ApolloGateway, RemoteGraphQLDataSource } from "@apollo/gateway";
import { ApolloServer } from "@apollo/server";
import {
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import { startStandaloneServer } from "@apollo/server/standalone";

import { compose } from "./compose.ts";
import type { Subgraphs } from "./subgraphs.ts";

interface Context {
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

/** Puts Apollo Gateway in front of the subgraphs, on loopback. It has none of our gateway's limits. */
export async function startRouter(subgraphs: Subgraphs, port = 0): Promise<Router> {
  // Otherwise the gateway reports to Apollo, and asks cloud metadata services where it runs.
  process.env.APOLLO_TELEMETRY_DISABLED = "true";
  const { supergraphSdl } = await compose(subgraphs);
  const server = new ApolloServer<Context>({
    gateway: new ApolloGateway({ supergraphSdl, buildService: ({ url }) => new SignedSource({ url }) }),
    includeStacktraceInErrorResponses: false,
    plugins: [
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
  const { url } = await startStandaloneServer(server, {
    listen: { host: "127.0.0.1", port },
    context: async ({ req }) => {
      const token = /^Bearer (.+)$/i.exec(req.headers.authorization ?? "")?.[1];
      return { signedViewer: await subgraphs.signViewer(token, req.socket.remoteAddress ?? "") };
    },
  });
  return { url: `${url}graphql`, stop: () => server.stop() };
}
