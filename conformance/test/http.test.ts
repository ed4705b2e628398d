import assert from "node:assert/strict";
import { test } from "node:test";

import { auditServer } from "graphql-http";

import { Madang } from "../support/madang.ts";
import { patienceMs } from "../support/wait.ts";

test("the graphql-http audit passes every MUST and every SHOULD", async (t) => {
  const madang = new Madang();
  t.after(() => madang.remove());
  await madang.start();

  const fetchFn: typeof fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(patienceMs) });
  const results = await auditServer({ url: madang.url, fetchFn });
  for (const level of ["MUST", "SHOULD"]) {
    const audits = results.filter(({ name }) => name.startsWith(level));
    assert.notEqual(audits.length, 0, `no ${level} was audited`);
    assert.deepEqual(audits.flatMap((audit) => (audit.status === "ok" ? [] : `${audit.name}: ${audit.reason}`)), []);
    t.diagnostic(`${audits.length} of ${level} passed`);
  }
});
