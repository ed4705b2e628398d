import { readFileSync } from "node:fs";

import { buildSchema, findBreakingChanges, findDangerousChanges, type GraphQLSchema } from "graphql";

export const currentSdl = readFileSync(new URL("../../schema.graphqls", import.meta.url), "utf8");
export const currentSchema = buildSchema(currentSdl);

/** What would break a client that was written against `promised`. */
export function breakingChanges(promised: GraphQLSchema, offered: GraphQLSchema): string[] {
  // graphql-js calls a new default only dangerous, but it changes the answer to an unchanged query.
  const newDefaults = findDangerousChanges(promised, offered).filter(({ type }) => (type as string) === "ARG_DEFAULT_VALUE_CHANGE");
  return [...findBreakingChanges(promised, offered), ...newDefaults].map(({ description }) => description);
}
