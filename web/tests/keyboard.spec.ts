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
  await tabTo(likeButton(page.getByRole("article")));
  await page.keyboard.press("Space");
  await expect(likeButton(page.getByRole("article"))).toHaveAttribute("aria-pressed", "true");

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
  await page.getByRole("tab", { name: "Preview" }).click();
  await link(page, "Skip to content").press("Enter");
  await expect(page.getByRole("main")).toBeFocused();
  await expect(page).toHaveURL("/home");
  await expect(page.getByRole("tab", { name: "Preview" })).toHaveAttribute("aria-selected", "true");
});

test("a menu and its dialog work by the keyboard, and give the focus back", async ({ page, ana, article }) => {
  await openAs(page, ana, `/a/${article}`);
  await button(page, "More actions").press("Enter");
  await expect(page.locator("[role=menu]:focus-within")).toBeVisible();
  await page.keyboard.press("End");
  await expect(page.getByRole("menuitem", { name: "Delete" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(button(page.getByRole("dialog"), "Cancel")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(button(page, "More actions")).toBeFocused();
});
