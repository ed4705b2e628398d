import type { Fetcher, FetcherParams } from "@graphiql/toolkit";
import { getOperationAST, Kind, OperationTypeNode, parse, type ExecutionResult, type OperationDefinitionNode } from "graphql";
import { createClient } from "graphql-sse";
import { forgetToken, recall, remember, type Memory } from "./memory";

const endpoint = new URL("/graphql", location.href).href;

/**
 * Sends an operation. What the variables and headers panes leave out is filled in from memory. The site's
 * cookie is never sent, so nothing here acts as whoever is signed in to the app.
 */
export const fetcher: Fetcher = (params, options) => {
  const { token, ...ids } = recall();
  const operation = chosenIn(params);
  const request = { ...params, operationName: operation?.name?.value, variables: { ...requiredBy(operation, ids), ...(params.variables as object) } };
  const signsOut = operation?.selectionSet.selections.some((field) => field.kind === Kind.FIELD && field.name.value === "signOut");

  const headers = new Headers(options?.headers);
  if (token && !headers.has("Authorization")) headers.set("Authorization", `Bearer ${token}`);

  if (operation?.operation === OperationTypeNode.SUBSCRIPTION) return subscribe(request, headers);
  return post(request, headers).then((result) => {
    const hasEnded = result.extensions?.sessionEnded === true || (signsOut && !result.errors);
    if (hasEnded && headers.get("Authorization") === `Bearer ${recall().token ?? ""}`) forgetToken();
    remember(result.data);
    return result;
  });
};

/** GraphiQL parses its editor a moment after each change, so the name that it gives may be the last tab's. */
function chosenIn({ query, operationName }: FetcherParams): OperationDefinitionNode | null | undefined {
  try {
    const document = parse(query);
    return getOperationAST(document) ?? getOperationAST(document, operationName);
  } catch {
    return undefined; // The server says what is wrong with it.
  }
}

/** Only required variables are filled in, since leaving out an optional one may be meant. */
function requiredBy(operation: OperationDefinitionNode | null | undefined, ids: Memory): Memory {
  const required = (operation?.variableDefinitions ?? [])
    .filter(({ type, defaultValue }) => type.kind === Kind.NON_NULL_TYPE && !defaultValue)
    .map(({ variable }) => variable.name.value);
  return Object.fromEntries(Object.entries(ids).filter(([name]) => required.includes(name)));
}

async function post(request: FetcherParams, headers: Headers) {
  headers.set("Content-Type", "application/json");
  const response = await fetch(endpoint, { method: "POST", headers, credentials: "omit", body: JSON.stringify(request) });
  return (await response.json()) as ExecutionResult;
}

/** It uses server-sent events, because a browser puts its cookies on every WebSocket. */
function subscribe({ operationName, ...request }: FetcherParams, headers: Headers) {
  const client = createClient({
    url: endpoint,
    headers: Object.fromEntries(headers),
    credentials: "omit",
    retryAttempts: 0, // a silent reconnect would hide the events that were missed
  });
  return client.iterate({ ...request, operationName: operationName ?? undefined }) as AsyncIterable<ExecutionResult>;
}
