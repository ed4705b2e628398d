import { Kind, OperationTypeNode, print } from "@0no-co/graphql.web";
import { currentLanguage } from "../i18n";
import { detailsOf, type Fault, fault, firstFault } from "./errors";
import { isAboutExtra } from "./extras";
import { learn } from "./facts";
import type { Operation } from "./graphql";

const timeout = 30_000;
/** Guests share an answer for a second, and it may have been on its way for a while before that. */
const guestsLag = 2000;

/** What requests know of the session, which sets these. */
export const identity = {
  isGuest: true,
  /** Called when an answer suggests that the viewer is no longer who, or what, the page thinks. */
  doubt: (): void => undefined,
};

let serversLead = 0;

/** The server's time, to within a second or so. The browser's own clock may be hours off. */
export function serverNow(): number {
  return Date.now() + serversLead;
}

export interface Answer<Data> {
  data: Data;
  /** Set if some fields are null because they could not be read. */
  error?: Fault;
  /** The data is at least as new as this, by performance.now. */
  at: number;
}

export interface Envelope<Data> {
  data?: Data | null;
  errors?: readonly { path?: readonly unknown[]; extensions?: object }[];
  extensions?: { sessionEnded?: boolean };
}

export function encode<Data, Variables>(operation: Operation<Data, Variables>, variables: Variables): { query: string; operationName?: string; variables: Record<string, unknown> } {
  return { query: print(operation), operationName: definitionOf(operation)?.name?.value, variables: variables as Record<string, unknown> };
}

function definitionOf<Data, Variables>(operation: Operation<Data, Variables>): { name?: { value: string }; operation: string } | undefined {
  return operation.definitions.find((definition) => definition.kind === Kind.OPERATION_DEFINITION);
}

/** Sends a query or a mutation. It throws if a root field failed. */
export async function request<Data extends object, Variables>(operation: Operation<Data, Variables>, variables: Variables): Promise<Answer<Data>> {
  const isWrite = definitionOf(operation)?.operation === OperationTypeNode.MUTATION;
  const at = performance.now() - (identity.isGuest && !isWrite ? guestsLag : 0);
  let envelope: Envelope<Data>;
  try {
    const response = await fetch("/graphql", {
      method: "POST",
      // The server writes the viewer's mail in this language.
      headers: { "Content-Type": "application/json", Accept: "application/graphql-response+json", "Accept-Language": currentLanguage() },
      body: JSON.stringify(encode(operation, variables)),
      signal: AbortSignal.timeout(timeout),
    });
    const date = response.headers.get("Date");
    if (date) serversLead = Date.parse(date) - Date.now();
    envelope = (await response.json()) as Envelope<Data>;
  } catch {
    throw fault(isWrite ? "NO_ANSWER" : "OFFLINE");
  }
  const { data } = envelope;
  const error = faultIn(envelope);
  if (!data || (error && Object.values(data).includes(null))) throw error ?? fault("OUTAGE");
  learn(data, { at, writtenAt: isWrite ? performance.now() : at }, !!envelope.errors);
  return { data, error, at };
}

/** The first error of a response, if it has any. It also passes on what the response says of the session. */
export function faultIn({ errors, extensions }: Envelope<unknown>): Fault | undefined {
  const error = firstFault(errors?.filter((other) => !isAboutExtra(other)));
  const { code } = detailsOf(error);
  if (!identity.isGuest && (extensions?.sessionEnded || code === "UNAUTHENTICATED" || code === "FORBIDDEN")) identity.doubt();
  return error;
}

/** Narrows an answer to a part that a screen cannot do without. */
export function part<Data, Part>(answer: Answer<Data>, pick: (data: Data) => Part | null | undefined): Answer<Part> {
  const data = pick(answer.data);
  if (data === null || data === undefined) throw answer.error ?? fault("GONE");
  return { ...answer, data };
}

/** Drops the items that were deleted, or could not be read, while their list was. */
export function present<Item>(nodes: readonly (Item | null)[] | undefined): Item[] {
  return nodes?.filter((node) => node !== null) ?? [];
}
