import { composeServices, type CompositionSuccess } from "@apollo/composition";
import { parse } from "graphql";

import type { Subgraphs } from "./subgraphs.ts";

/** Composes the running subgraphs by the rules of Federation v2. */
export async function compose(subgraphs: Subgraphs): Promise<CompositionSuccess> {
  const schemas = await subgraphs.schemas();
  const result = composeServices(schemas.map(({ name, url, sdl }) => ({ name, url, typeDefs: parse(sdl) })));
  if (result.errors) throw new Error(`the subgraphs do not compose:\n${result.errors.map((e) => e.message).join("\n")}`);
  return result;
}
