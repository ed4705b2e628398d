import { defineConfig } from "@playwright/test";
import { findChromium } from "./tests/support/chromium";

// scripts/proxied makes its own certificate. Ignoring its errors would not do: a browser drops a kept page that meets one.
const proxyKey = process.env.MADANG_TEST_PROXY_KEY;
const trust = proxyKey ? [`--ignore-certificate-errors-spki-list=${proxyKey}`] : [];

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/support/server.ts",
  workers: 1,
  retries: 0,
  forbidOnly: true,
  reporter: "list",
  // These only end a test that is stuck. They are long, so that a busy machine fails none.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL: process.env.MADANG_TEST_SITE,
    locale: "en-US",
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      // The last leaves the browser no host to reach but the site.
      args: [...trust, "--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    },
  },
});
