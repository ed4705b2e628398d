import { initGraphQLTada } from "gql.tada";
import type { introspection } from "./schema";

/** Parses an operation, and gives it the types that schema.graphqls implies. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  disableMasking: true;
  scalars: { ID: string; Date: string; DateTime: string };
}>();

export type { ResultOf, TadaDocumentNode as Operation } from "gql.tada";
