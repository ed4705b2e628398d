import type { Locator } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { button, comment, field, heading, likeButton, link, openAs } from "./support/screen";

const maxTabs = 15;

async function tabTo(target: Locator): Promise<void> {
  await expect(target).toBeVisible();
  for (let tabs = 0; tabs < maxTabs && !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
    await target.page().keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

test("the keyboard alone opens an article, likes it and replies", async ({ page, ana, board, article }) => {
  await ana.comment(article, "Which kind?");
  await openAs(page, ana, `/b/${board.slug}`);
  await expect(link(page, "Tomatoes")).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(link(page, "Skip to content")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main")).toBeFocused();

  await tabTo(link(page, "Tomatoes"));
  await page.keyboard.press("Enter");
  await expect(heading(page, "Tomatoes")).toBeVisible();
  await expect(page.getByRole("main")).toBeFocused();
  await tabTo(likeButton(page));
  await page.keyboard.press("Space");
  await expect(likeButton(page)).toHaveAttribute("aria-pressed", "true");

  await tabTo(button(page, "Reply"));
  await page.keyboard.press("Enter");
  await expect(field(page, "Your reply")).toBeFocused();
  await page.keyboard.type("Cherry");
  await page.keyboard.press("Control+Enter");
  await expect(comment(page, "Cherry").locator(".markdown")).toBeVisible();
  await expect(comment(page, "Which kind?")).toBeFocused();
});

test("the skip link leaves the page as it is", async ({ page, ana }) => {
  await openAs(page, ana, "/home");
  await field(page, "What is on your mind?").fill("Half a thought");
  await button(page, "Preview").click();
  await link(page, "Skip to content").press("Enter");
  await expect(page.getByRole("main")).toBeFocused();
  await expect(page).toHaveURL("/home");
  await expect(button(page, "Preview")).toHaveAttribute("aria-pressed", "true");
});
