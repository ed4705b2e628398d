import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import * as graphql from "graphql";

import { Api } from "../support/api.ts";
import { Madang } from "../support/madang.ts";
import { currentSchema } from "../support/schema.ts";

const app = new URL("../../web/app/", import.meta.url);
const largestPage = 100;

/** Each operation in the web app's source, with the fragments that it uses. */
function operationsOfApp(): Record<string, graphql.DocumentNode> {
  const texts = readdirSync(app, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) => readFileSync(new URL(file, app), "utf8").match(/(?<=graphql\(\s*`)[^`]+/g) ?? []);
  return graphql.separateOperations(graphql.parse(texts.join("\n")));
}

/** A valid value that makes an operation as costly as it can be. */
function costliest(type: graphql.GraphQLType | undefined): unknown {
  if (graphql.isNonNullType(type)) return costliest(type.ofType);
  if (graphql.isListType(type)) return Array.from({ length: largestPage }, () => costliest(type.ofType));
  if (graphql.isEnumType(type)) return type.getValues()[0]?.name;
  if (graphql.isInputObjectType(type)) {
    return Object.fromEntries(Object.values(type.getFields()).map((field) => [field.name, costliest(field.type)]));
  }
  return { Int: largestPage, Boolean: true }[String(type)] ?? "x";
}

test("every operation of the web app is within the default limits", async (t) => {
  const madang = new Madang();
  t.after(() => madang.remove());
  await madang.start();

  const operations = Object.entries(operationsOfApp());
  assert(operations.length > 20, "the operations were not found");
  for (const [name, document] of operations) {
    const operation = graphql.getOperationAST(document);
    const variables = Object.fromEntries(
      (operation?.variableDefinitions ?? []).map(({ variable, type }) => [variable.name.value, costliest(graphql.typeFromAST(currentSchema, type))]),
    );
    const answer = await new Api(madang.url).send({ query: graphql.print(document), variables });
    // What is over a limit has no data. A subscription is priced before it is told to use another transport.
    const admitted = "data" in answer || answer.errors?.[0]?.message.startsWith("a subscription needs");
    assert(admitted, `${name}: ${JSON.stringify(answer)}`);
  }
  t.diagnostic(`${operations.length} operations`);
});
