import { expect, test } from "./support/fixtures";
import { intercept } from "./support/network";
import { button, heading, headlines, link, main, openAs, side } from "./support/screen";

test("on a phone the boards are in a drawer", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("/sign-in");
  await button(page, "Menu").click();
  await link(side(page), "Garden").click();
  await expect(heading(page, "Garden")).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("the front page has Latest and Active, and shows the latest while nothing is hot", async ({ page, ana, board, article }) => {
  await ana.post(board, board.slug);
  await ana.comment(article, "Back to the top");
  await intercept(page, "Hot", (route) => route.fulfill({ json: { data: { hotArticles: { nodes: [] } } } }));
  await openAs(page, ana, "/");
  await expect(page.getByText("Nothing is hot just now")).toBeVisible();
  await expect(headlines(page).first()).toBeVisible();
  for (const [tab, first] of [["Latest", board.slug], ["Active", "Tomatoes"]] as const) {
    // These lists follow a moment later.
    await expect(async () => {
      await link(page, tab).click();
      await expect(headlines(page).first()).toHaveText(first, { timeout: 2000 });
    }).toPass();
  }
});

test("a row says whether this browser has read it, and what has come since", async ({ page, ana, board, article }) => {
  await openAs(page, ana, `/b/${board.slug}`);
  const row = page.locator(".rows > li");
  await expect(row.getByText("Unread", { exact: true })).toBeAttached();
  await expect(row.locator(".avatar")).toHaveText("A");
  await link(page, "Tomatoes").click();
  await link(main(page), board.slug).click();
  await expect(row.getByText("Read", { exact: true })).toBeAttached();
  await ana.comment(article, "New");
  await page.reload();
  await expect(row).toContainText("1 new");
});

test("the theme's switch outlasts a reload", async ({ page }) => {
  await page.goto("/sign-in");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(247, 246, 243)");
  await button(page, "Dark theme").click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 19, 18)");
});

test("a name comes with its handle, and only staff have the badge", async ({ page, admin, ana, article }) => {
  await ana.updateProfile({ displayName: "admin 🛡 Admin" });
  await admin.comment(article, "The real one");
  await openAs(page, ana, `/a/${article}`);
  await expect(page.getByRole("article").locator(".user")).toHaveText(`admin 🛡 Admin @${ana.handle}`);
  await expect(page.locator(".thread .badge")).toHaveText("Admin");
  await expect(page.locator(".badge")).toHaveCount(1);
});

test("wide code and tables scroll, and each paragraph has its own direction", async ({ page, ana, board }) => {
  const table = ["|heading", "|---", "|cell"].map((cell) => cell.repeat(30)).join("\n");
  await page.goto(`/a/${await ana.post(board, "Wide", `Left first\n\nשלום עולם\n\n\`\`\`\n${"word ".repeat(80)}\n\`\`\`\n\n${table}`)}`);
  await expect(page.getByText("Left first")).toHaveCSS("direction", "ltr");
  await expect(page.getByText("שלום עולם")).toHaveCSS("direction", "rtl");
  for (const wide of [page.locator("pre"), page.locator("table")]) {
    await wide.press("ArrowRight");
    await expect(wide).not.toHaveJSProperty("scrollLeft", 0);
    await expect(wide).toHaveCSS("background-image", /linear-gradient/);
  }
});

test("the first page loads at most 200 KB of JavaScript, compressed", async ({ page, ana }) => {
  await openAs(page, ana, "/");
  await expect(headlines(page).first()).toBeVisible();
  const bytes = await page.evaluate(() => (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
    .filter(({ name }) => name.endsWith(".js")).reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0));
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThanOrEqual(200_000);
});
