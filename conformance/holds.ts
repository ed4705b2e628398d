// Fails unless schema.graphqls keeps every promise of the schema file that it is given.
import { readFileSync } from "node:fs";

import { buildSchema } from "graphql";

import { breakingChanges, currentSchema } from "./support/schema.ts";

const [file] = process.argv.slice(2);
if (!file) {
  console.error("usage: npm run holds -- FILE");
  process.exit(2);
}
const broken = breakingChanges(buildSchema(readFileSync(file, "utf8")), currentSchema);
if (broken.length > 0) {
  console.error(`schema.graphqls breaks ${file}:\n${broken.join("\n")}`);
  process.exit(1);
}
