// Fails unless schema.graphqls keeps every promise of a whole schema, and of the files that add to that one.
import { readFileSync } from "node:fs";
import { basename } from "node:path";

import { buildSchema } from "graphql";

import { judgeAddition } from "./support/additions.ts";
import { breakingChanges, currentSchema, currentSdl } from "./support/schema.ts";

function report(file: string, broken: string[]): void {
  if (broken.length === 0) return;
  console.error(`schema.graphqls breaks ${file}:\n${broken.join("\n")}`);
  process.exitCode = 1;
}

const [baseFile, ...additionFiles] = process.argv.slice(2);
if (!baseFile) {
  console.error("usage: npm run holds -- SCHEMA [ADDITION...]");
  process.exit(2);
}
const base = readFileSync(baseFile, "utf8");
report(baseFile, breakingChanges(buildSchema(base), currentSchema));
for (const file of additionFiles) {
  const { promised, present, built, broken } = judgeAddition(base, readFileSync(file, "utf8"), currentSdl);
  console.log(`${basename(file)}: ${present} of ${promised} parts, so ${built ? "all are held" : "only those are held"}`);
  report(file, broken);
}
