import { expectAccessible, looks } from "./support/accessible";
import { expect, test } from "./support/fixtures";
import { button, comments, field, likeButton, openAs } from "./support/screen";

const richText = "## Steps\n\n- [x] Dig\n- [ ] Sow\n\n> Be patient.\n\n| Crop | Days |\n|---|---|\n| Radish | 25 |\n\n`code` and [a link](https://example.com)";

for (const [colorScheme, viewport] of looks) {
  test.describe(`${colorScheme}, ${String(viewport.width)} px wide`, () => {
    test.use({ colorScheme, viewport });

    test("no screen of a guest's has an axe finding, overflows, or has a small target", async ({ page }) => {
      for (const path of ["/", "/b/general", "/sign-up", "/nowhere"]) {
        await page.goto(path);
        await expectAccessible(page);
      }
    });

    test("no screen of a member's has an axe finding, overflows, or has a small target", async ({ page, ana, board }) => {
      await ana.updateProfile({ displayName: "W".repeat(50) });
      const article = await ana.post(board, "Radishes", richText);
      const parent = await ana.comment(article, "Soon gone");
      const reply = await ana.comment(article, "A reply", parent);
      await ana.deleteComment(parent);
      await ana.like(article);
      await expect.poll(() => ana.timeline()).toHaveLength(1);
      await openAs(page, ana, `/c/${reply}`);
      await button(comments(page), "Reply").click();
      await expect(likeButton(page.getByRole("article"))).toHaveAttribute("aria-pressed", "true");
      await expectAccessible(page);

      await page.goto(`/a/${article}/edit`);
      await field(page, "Text").fill(`${richText}!`);
      await page.getByRole("tab", { name: "Preview" }).click();
      await ana.editArticle(article, "Elsewhere");
      await button(page, "Save").click();
      await expect(field(page, "The saved text")).toBeVisible();
      await expectAccessible(page);

      await page.goto("/drafts");
      await expectAccessible(page);
      await button(page, "Discard").click();
      await expectAccessible(page);
    });

    test("no list of a member's has an axe finding, overflows, or has a small target", async ({ page, ana, board }) => {
      await ana.updateProfile({ displayName: "W".repeat(50) });
      await ana.comment(await ana.post(board, "Radishes", richText), richText);
      await expect.poll(() => ana.timeline()).toHaveLength(1);
      await openAs(page, ana, `/b/${board.slug}`);
      await expectAccessible(page);
      for (const path of ["/home", "/settings", `/u/${ana.handle}/comments`, "/u/fern/followers"]) {
        await page.goto(path);
        await expectAccessible(page);
      }
    });

    test("no screen of an admin's has an axe finding, overflows, or has a small target", async ({ page, admin }) => {
      await openAs(page, admin, "/u/wren");
      await expectAccessible(page);
      await page.goto("/admin/boards");
      await page.getByText("/b/general").click();
      await expectAccessible(page);
    });
  });
}
