import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";

import { type FormattedExecutionResult, parse, validate } from "graphql";

import { startRouter } from "../apollo/router.ts";
import { Api, type Operation } from "../support/api.ts";
import { type ArgumentValues, argumentValues } from "../support/arguments.ts";
import { writeCommunity } from "../support/community.ts";
import { Madang } from "../support/madang.ts";
import { randomQuery } from "../support/operations.ts";
import { Random } from "../support/random.ts";
import { currentSchema } from "../support/schema.ts";
import { eventually } from "../support/wait.ts";

const operations = 2000;
const seed = process.env.CONFORMANCE_SEED ?? "1";

/**
 * Apollo answers `id: handle` with the ID, having overwritten it with the key that it joins by. So it
 * alone gets that alias under another name, and its answer is renamed back.
 */
async function askApollo(apollo: Api, { query, variables }: Operation): Promise<FormattedExecutionResult> {
  const answer = await apollo.send({ query: query.replaceAll(/ id: (?=[a-z])/g, " notTheKey: "), variables });
  return JSON.parse(JSON.stringify(answer).replaceAll('"notTheKey":', '"id":')) as FormattedExecutionResult;
}

/** The overview is counted in the background, so its answers compare only if it has not changed between them. */
async function askBoth(ours: Api, apollo: Api, operation: Operation): Promise<[FormattedExecutionResult, FormattedExecutionResult]> {
  if (!operation.query.includes("overview")) return Promise.all([ours.send(operation), askApollo(apollo, operation)]);
  return eventually(async () => {
    const [before, want, got] = [await ours.send(operation), await askApollo(apollo, operation), await ours.send(operation)];
    assert.deepEqual(got.data, before.data);
    return [got, want];
  });
}

const staffField = /\b(users|invites|moderation\w+|overview)\b/;
const memberField = /\b(notifications|unreadNotificationCount|sessions|blockedUsers)\b/;

/** Many root fields are refused to all but staff, or to guests, so those viewers' operations seldom have them. */
function randomQueryFor(isStaff: boolean, isGuest: boolean, values: ArgumentValues, random: Random): Operation {
  for (;;) {
    const operation = randomQuery(currentSchema, values, random);
    const isRefused = (!isStaff && staffField.test(operation.query)) || (isGuest && memberField.test(operation.query));
    if (!isRefused || random.percent(5)) return operation;
  }
}

/** Routers differ in how often they repeat an error, and in its path, but not in what went wrong. */
function outcome({ data, errors = [] }: FormattedExecutionResult) {
  return { data, codes: [...new Set(errors.map(({ extensions }) => extensions?.code))].sort() };
}

/** Apollo may fetch a fragment that `@include` leaves out. It drops the data, but passes on the errors. */
function withoutErrorsOfSkippedFields({ data, errors = [] }: FormattedExecutionResult): FormattedExecutionResult {
  const isAbsent = (path: readonly (string | number)[]) =>
    path.reduce<unknown>((value, key) => value && (value as Record<string, unknown>)[key], data) === undefined;
  return { data, errors: errors.filter(({ path = [] }) => !isAbsent(path)) };
}

/** Counts the values that are neither null nor a type's name. */
function substance(value: unknown): number {
  if (value === null || value === undefined) return 0;
  if (typeof value === "object") return Object.values(value).reduce((sum: number, inner) => sum + substance(inner), 0);
  return typeof value === "string" && currentSchema.getType(value) ? 0 : 1;
}

test(`Apollo Gateway and ours give the same data for ${operations} random operations`, async (t) => {
  const madang = new Madang();
  t.after(() => madang.remove());
  await madang.start();
  const router = await startRouter(madang.subgraphs);
  t.after(() => router.stop());
  const [ours, apollo] = [new Api(madang.url), new Api(router.url)];
  const community = await writeCommunity(ours, new Random(seed));
  const values = await argumentValues(ours.as(community.users[0]), community);

  const differences: string[] = [];
  const tally = { refused: 0, conflicting: 0, abstract: 0, moderation: 0, withErrors: 0, substantial: 0, values: 0 };
  for (let n = 0; n < operations + tally.conflicting; n++) {
    const random = new Random(`${seed} ${n}`);
    const user = random.percent(25) ? undefined : random.pick(community.users);
    const isStaff = user !== undefined && community.staff.includes(user);
    const operation = randomQueryFor(isStaff, user === undefined, values, random);
    const [conflict] = validate(currentSchema, parse(operation.query));
    if (conflict) {
      const { data, errors } = await ours.as(user).send(operation);
      assert.equal(data, undefined, `graphql-js refuses this, and we do not: ${conflict.message}\n${operation.query}`);
      assert.match(errors?.[0]?.message ?? "", /conflict/, operation.query);
      tally.conflicting++;
      assert(tally.conflicting < operations / 4, "too many operations had fields in conflict");
      continue;
    }
    const [got, want] = await askBoth(ours.as(user), apollo.as(user), operation);
    if (![want, withoutErrorsOfSkippedFields(want)].some((answer) => isDeepStrictEqual(outcome(got), outcome(answer)))) {
      const lines = [`variables ${JSON.stringify(operation.variables)}`, `ours   ${JSON.stringify(got)}`, `Apollo ${JSON.stringify(want)}`];
      differences.push([`operation ${n} of seed ${seed}, as ${user?.handle ?? "a guest"}`, operation.query, ...lines].join("\n"));
    }
    if (!got.data) tally.refused++;
    if (/ on (Node|Post)\b|\bnode\(/.test(operation.query)) tally.abstract++;
    if (isStaff && /\bmoderation\w+\(/.test(operation.query)) tally.moderation++;
    if (got.errors) tally.withErrors++;
    if (substance(got.data) >= 5) tally.substantial++;
    tally.values += substance(got.data);
  }
  t.diagnostic(JSON.stringify(tally));

  const shortest = differences.sort((a, b) => a.length - b.length).slice(0, 5);
  assert.equal(differences.length, 0, `${differences.length} differ. The shortest:\n\n${shortest.join("\n\n")}`);
  assert.equal(tally.refused, 0, "operations were refused whole");
  assert(tally.abstract > operations / 5, "too few operations had an interface or a union");
  assert(tally.moderation > operations / 30, "too few operations read the queue or the log");
  assert(tally.conflicting > 0, "no operation had fields in conflict");
  assert(tally.withErrors < operations / 5, "too many operations met errors");
  assert(tally.substantial > operations * 0.4, "too few operations returned much");
});
