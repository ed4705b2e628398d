import type { Fetcher, FetcherParams } from "@graphiql/toolkit";
import { getOperationAST, Kind, OperationTypeNode, type ExecutionResult, type OperationDefinitionNode } from "graphql";
import { createClient } from "graphql-ws";
import { recall, remember, type Memory } from "./memory";

const endpoint = new URL("/graphql", location.href).href;

/** Sends an operation. What the variables and headers panes leave out is filled in from memory. */
export const fetcher: Fetcher = (params, options) => {
  const { token, ...ids } = recall();
  const operation = options?.documentAST && getOperationAST(options.documentAST, params.operationName);
  const request = { ...params, variables: { ...requiredBy(operation, ids), ...(params.variables as object) } };

  const headers = new Headers(options?.headers);
  if (token && !headers.has("Authorization")) headers.set("Authorization", `Bearer ${token}`);

  return operation?.operation === OperationTypeNode.SUBSCRIPTION ? subscribe(request, headers) : post(request, headers);
};

/** Only required variables are filled in, since leaving out an optional one may be meant. */
function requiredBy(operation: OperationDefinitionNode | null | undefined, ids: Memory): Memory {
  const required = (operation?.variableDefinitions ?? [])
    .filter(({ type, defaultValue }) => type.kind === Kind.NON_NULL_TYPE && !defaultValue)
    .map(({ variable }) => variable.name.value);
  return Object.fromEntries(Object.entries(ids).filter(([name]) => required.includes(name)));
}

async function post(request: FetcherParams, headers: Headers) {
  headers.set("Content-Type", "application/json");
  const response = await fetch(endpoint, { method: "POST", headers, body: JSON.stringify(request) });
  const result = (await response.json()) as ExecutionResult;
  remember(result.data);
  return result;
}

/** A socket is signed in once, as it opens, so each subscription has its own, which ends with it. */
function subscribe(request: FetcherParams, headers: Headers) {
  const authorization = headers.get("Authorization");
  const client = createClient({
    url: endpoint.replace(/^http/, "ws"),
    connectionParams: authorization ? { authorization } : {},
    retryAttempts: 0, // a silent reconnect would hide the events that were missed
  });
  return client.iterate(request) as AsyncIterable<ExecutionResult>;
}
