import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { judgeAddition } from "../support/additions.ts";
import { patienceMs } from "../support/wait.ts";

const base = "type Query { polls(first: Int!): [Poll] } type Poll { id: ID! }";
const addition = `
  interface Dated { day: String }
  extend type Poll implements Dated { day: String choices: [Choice!]! }
  extend type Query { polls(first: Int!, order: Order! = NEW): [Poll] vote(input: Vote): Result }
  enum Order { NEW OLD }
  type Choice { text: String }
  union Result = Poll | Choice
  input Vote { choice: ID! }`;
const whole = `
  interface Dated { day: String }
  type Poll implements Dated { id: ID! day: String choices: [Choice!]! }
  type Query { polls(first: Int!, order: Order! = NEW): [Poll] vote(input: Vote): Result }
  enum Order { NEW OLD }
  type Choice { text: String }
  union Result = Poll | Choice
  input Vote { choice: ID! }`;

test("a file that is built is held, and more may be added", () => {
  const offered = whole.replace("text: String", "text: String votes(since: String!): Int").replace("choice: ID!", "choice: ID! note: String");
  assert.deepEqual(judgeAddition(base, addition, offered), { promised: 18, present: 18, built: true, broken: [] });
});

test("a few parts may come early, but only in their promised shape", () => {
  const early = (type: string) => judgeAddition(base, addition, base.replace("id: ID!", `id: ID! day: ${type}`));
  assert.deepEqual(early("String"), { promised: 18, present: 1, built: false, broken: [] });
  assert.deepEqual(early("Int").broken, ["Poll.day is Int, and was promised as String"]);
});

for (const [from, to, report] of [
  [" choices: [Choice!]!", "", "Poll.choices is missing"],
  [", order: Order! = NEW", "", "Query.polls(order:) is missing"],
  ["NEW OLD", "NEW", "Order.OLD is missing"],
  [" | Choice", "", "Result = Choice is missing"],
  [" implements Dated", "", "Poll implements Dated is missing"],
  ["= NEW", "= OLD", "Query.polls(order:) is Order! = OLD, and was promised as Order! = NEW"],
  ["choice: ID!", "choice: ID", "Vote.choice is ID, and was promised as ID!"],
  ["choice: ID!", "choice: ID! poll: ID!", "Vote.poll is required, and was not promised"],
  ["input: Vote", "input: Vote, key: ID!", "Query.vote(key:) is required, and was not promised"],
] as const) {
  test(`it is a break that ${report}`, () => {
    assert.deepEqual(judgeAddition(base, addition, whole.replace(from, to)).broken, [report]);
  });
}

test("the command fails when schema.graphqls lacks a field of a built file", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "madang-holds-"));
  t.after(() => {
    rmSync(folder, { recursive: true });
  });
  const holds = (fields: string) => {
    const files = [join(folder, "base.graphqls"), join(folder, "addition.graphqls")] as const;
    writeFileSync(files[0], "type Query { site: Site! } type Site { name: String! }");
    writeFileSync(files[1], `type PageLinks { pages: [Int!]! hasNextBlock: Boolean! ${fields} }`);
    const cwd = new URL("..", import.meta.url);
    return spawnSync(process.execPath, ["--import", "tsx", "holds.ts", ...files], { cwd, encoding: "utf8", timeout: patienceMs });
  };
  assert.equal(holds("").status, 0);
  const { status, stderr } = holds("neverBuilt: Int");
  assert.equal(status, 1);
  assert.match(stderr, /PageLinks.neverBuilt is missing/);
});
