import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { link, topOf } from "./support/screen";

test.use({ keepsServedPages: true });

/** Holds the app's scripts back, and returns what lets them come and waits for the app to take over. */
async function holdApp(page: Page): Promise<() => Promise<void>> {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => { release = resolve; });
  await page.unrouteAll();
  await page.route("**/assets/*.js", async (route) => {
    await released;
    await route.continue();
  });
  return async () => {
    release();
    await expect(page.locator("#served")).toHaveCount(0);
  };
}

/** Opens a page as far as it goes without its scripts. */
async function openServed(page: Page, path: string): Promise<void> {
  await page.goto(path, { waitUntil: "commit" });
  await expect(page.locator("#served .colophon")).toHaveCSS("display", "flex");
}

async function placesIn(page: Page, root: string): Promise<number[][]> {
  const parts = ":is(.brand, main h1, .tabs, .rows > li, .rows .headline, .pins, .markdown, .images, .thread > li, .card)";
  return page.locator(`${root} ${parts}`).evaluateAll((elements) => elements.map((element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return [left, top, height].map(Math.round);
  }));
}

for (const width of [360, 1280]) {
  test(`the app takes over a served page and moves nothing, at ${String(width)} pixels`, async ({ page, ana, ben, board, article }) => {
    await ben.comment(article, "And basil?", await ana.comment(article, "They like the **sun**.\n\n- Water\n- Wait"));
    await ana.post(board, null, "A short one.");
    await page.setViewportSize({ width, height: 800 });
    for (const path of ["/latest", `/b/${board.slug}`, `/a/${article}`, `/u/${ana.handle}`]) {
      const letAppIn = await holdApp(page);
      await openServed(page, path);
      const served = await placesIn(page, "#served");
      await letAppIn();
      expect(served.length).toBeGreaterThan(3);
      expect(await placesIn(page, "#root"), path).toEqual(served);
    }
  });
}

test("a reader who has scrolled before the app came stays there", async ({ page, ana, board }) => {
  const article = await ana.post(board, "Long", Array.from({ length: 80 }, (_, line) => `Line ${String(line)}.`).join("\n\n"));
  const letAppIn = await holdApp(page);
  await openServed(page, `/a/${article}`);
  await page.evaluate(() => { scrollTo(0, 1500); });
  const before = await topOf(page.getByText("Line 40."));
  await letAppIn();
  expect(await topOf(page.getByText("Line 40."))).toBe(before);

  await expect(page.locator("link[rel=canonical]")).toHaveCount(1);
  await link(page.getByRole("contentinfo"), "Rules").click();
  await expect(page.locator("link[rel=canonical]")).toHaveCount(0);
});

test("the browser finds nothing wrong with the manifest", async ({ page, context }) => {
  await page.goto("/");
  const devtools = await context.newCDPSession(page);
  expect((await devtools.send("Page.getAppManifest")).errors).toEqual([]);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  // A test's browser is always a private one.
  expect(installabilityErrors.map(({ errorId }) => errorId).filter((id) => id !== "in-incognito")).toEqual([]);
});

test.describe("without scripts", () => {
  test.use({ javaScriptEnabled: false });

  test("a reader follows links from a board to a comment", async ({ page, ben, board, article }) => {
    await ben.comment(article, "And basil?");
    await page.goto(`/b/${board.slug}`);
    await link(page, "Tomatoes").click();
    await expect(page.getByText("And basil?")).toBeVisible();
  });
});
