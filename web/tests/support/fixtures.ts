import { test as base, type BrowserContext, expect, type Page } from "@playwright/test";
import { type Board, Member } from "./member";
import { watchForFaults } from "./watch";

interface Fixtures {
  /** Whatever is in here at the end fails the test. */
  faults: string[];
  keepsServedPages: boolean;
  /** A page in a second browser, with cookies and storage of its own. */
  otherPage: Page;
  ana: Member;
  ben: Member;
  board: Board;
  /** The ID of "Tomatoes", by ana. */
  article: string;
}

/** A journey of the app must not pass by what the server's page shows before it. */
async function skipServedPages(context: BrowserContext): Promise<void> {
  await context.addInitScript(() => { document.addEventListener("readystatechange", () => document.getElementById("served")?.remove()); });
}

export const test = base.extend<Fixtures, { admin: Member }>({
  faults: async ({}, provide) => {
    const faults: string[] = [];
    await provide(faults);
    expect(faults).toEqual([]);
  },
  keepsServedPages: [false, { option: true }],
  context: async ({ context, faults, keepsServedPages }, provide) => {
    watchForFaults(context, faults);
    if (!keepsServedPages) await skipServedPages(context);
    await provide(context);
  },
  page: async ({ page }, provide) => {
    await provide(page);
    // A request that is still passing through a route would fail as its page closes.
    await Promise.all(page.context().pages().map((tab) => tab.unrouteAll({ behavior: "ignoreErrors" })));
  },
  otherPage: async ({ browser, faults }, provide) => {
    const context = await browser.newContext();
    watchForFaults(context, faults);
    await skipServedPages(context);
    await provide(await context.newPage());
    await context.close();
  },
  admin: [async ({}, provide) => { await provide(await Member.signIn("admin")); }, { scope: "worker" }],
  ana: async ({}, provide) => { await provide(await Member.signUp("ana")); },
  ben: async ({}, provide) => { await provide(await Member.signUp("ben")); },
  board: async ({ admin }, provide) => { await provide(await admin.createBoard()); },
  article: async ({ ana, board }, provide) => { await provide(await ana.post(board, "Tomatoes")); },
});

export { expect };
