import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { button, comments, field, likeButton, openAs } from "./support/screen";

const phone = { width: 360, height: 740 };
const desktop = { width: 1280, height: 800 };

const richText = "## Steps\n\n- [x] Dig\n- [ ] Sow\n\n> Be patient.\n\n| Crop | Days |\n|---|---|\n| Radish | 25 |\n\n`code` and [a link](https://example.com)";

async function expectAccessible(page: Page): Promise<void> {
  await expect(page.getByRole("heading", { level: 1 })).toBeAttached();
  await expect(page.getByText("Loading…")).toHaveCount(0);
  // The legacy mode opens no second page for each check, and these pages have no frames.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect.soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), page.url()).toEqual([]);
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), `${page.url()} overflows`).toBeLessThanOrEqual(0);
}

for (const [colorScheme, viewport] of [["light", desktop], ["dark", phone]] as const) {
  test.describe(`${colorScheme}, ${String(viewport.width)} px wide`, () => {
    test.use({ colorScheme, viewport });

    test("no screen of a guest's has a serious axe finding", async ({ page }) => {
      for (const path of ["/", "/b/general", "/sign-in", "/sign-up", "/nowhere"]) {
        await page.goto(path);
        await expectAccessible(page);
      }
    });

    test("no screen of a member's has a serious axe finding", async ({ page, ana, board }) => {
      const article = await ana.post(board, "Radishes", richText);
      const parent = await ana.comment(article, "Soon gone");
      const reply = await ana.comment(article, "A reply", parent);
      await ana.deleteComment(parent);
      await ana.like(article);
      await expect.poll(() => ana.timeline()).toHaveLength(1);
      await openAs(page, ana, `/c/${reply}`);
      await button(comments(page), "Reply").click();
      await expect(likeButton(page)).toHaveAttribute("aria-pressed", "true");
      await expectAccessible(page);

      await page.goto(`/a/${article}/edit`);
      await field(page, "Text").fill(`${richText}!`);
      await button(page, "Preview").click();
      await ana.editArticle(article, "Elsewhere");
      await button(page, "Save").click();
      await expect(field(page, "The saved text")).toBeVisible();
      await expectAccessible(page);

      for (const path of [`/b/${board.slug}/new`, "/home", "/settings", "/u/fern/followers"]) {
        await page.goto(path);
        await expectAccessible(page);
      }
    });

    test("no screen of an admin's has a serious axe finding", async ({ page, admin }) => {
      await openAs(page, admin, "/u/wren");
      await expectAccessible(page);
      await page.goto("/admin/boards");
      await page.getByText("/b/general").click();
      await expectAccessible(page);
    });
  });
}
