import type { BrowserContext } from "@playwright/test";

/** The one other host that a page may ask, as a test links an image there and answers for it. */
export const imageHost = "https://images.example";

/** Collects what no page may ever do, whichever journey it is on. */
export function watchForFaults(context: BrowserContext, faults: string[]): void {
  const site = process.env.MADANG_TEST_SITE ?? "";
  context.on("weberror", (error) => faults.push(`uncaught: ${error.error().message}`));
  context.on("console", (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
  });
  context.on("request", (request) => {
    if (![site, imageHost].includes(new URL(request.url()).origin)) faults.push(`another host: ${request.url()}`);
  });
  context.on("response", (response) => {
    // An operation that is invalid, or over one of the gateway's limits.
    if (response.status() === 400 && response.url().endsWith("/graphql")) faults.push(`refused: ${response.request().postData() ?? response.url()}`);
  });
  context.on("page", (page) => page.on("websocket", (socket) => {
    if (new URL(socket.url()).host !== new URL(site).host) faults.push(`another host: ${socket.url()}`);
    socket.on("framereceived", ({ payload }) => {
      if (payload.includes("QUERY_TOO_COSTLY")) faults.push(`refused: ${payload.toString()}`);
    });
  }));
}
