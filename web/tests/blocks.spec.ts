import { expect, test } from "./support/fixtures";
import { failRequests } from "./support/network";
import { block } from "./support/people";
import { agree, button, cards, comments, heading, headlines, link, main, openAs, toast } from "./support/screen";

const folded = /^From someone you have blocked/;

test("a block from a profile ends the follow and folds the posts, until settings lift it", async ({ page, ana, ben, board, article }) => {
  await ana.comment(article, "Mine are bigger");
  await ben.comment(article, "So what");
  await ben.follow(ana);
  await openAs(page, ben, `/u/${ana.handle}`);
  await expect(button(page, "Unfollow")).toBeVisible();
  await button(page, "Block").click();
  await agree(page, "Block");
  await expect(cards(page)).toHaveText([folded]);
  await expect(button(page, "Unblock")).toBeFocused();
  await expect(button(page, "Unfollow")).toBeHidden();

  await page.goto(`/b/${board.slug}`);
  await expect(page.locator(".rows > li")).toHaveText([folded]);
  await button(page, "Show").press("Enter");
  await expect(headlines(page)).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(heading(page, "Tomatoes")).toBeVisible();
  await expect(comments(page)).toHaveText([folded, /So what/]);
  await button(page, "Show").click();
  await expect(comments(page)).toHaveText([/Mine are bigger/, /So what/]);

  await page.goto("/settings");
  await link(page, "Blocked").click();
  await button(page.locator(".person").filter({ hasText: ana.handle }), "Unblock").click();
  await expect(button(page, "Block")).toBeVisible();
  await link(main(page), `@${ana.handle}`).click();
  await expect(cards(page)).toHaveText([/Tomatoes/]);
  await expect(button(page, "Follow")).toBeVisible();
});

test("a block made elsewhere folds an article, also while the list of blocks cannot be read again", async ({ page, ana, ben, article }) => {
  await block(ben, ana);
  await openAs(page, ben, `/a/${article}`);
  await expect(page.getByRole("article")).toHaveText(folded);
  await failRequests(page, "BlockedIds");
  await page.reload();
  await expect(page.getByRole("article")).toHaveText(folded);
});

test("whoever is blocked cannot follow", async ({ page, ana, ben }) => {
  await block(ana, ben);
  await openAs(page, ben, `/u/${ana.handle}`);
  await button(page, "Follow").click();
  await expect(toast(page)).toContainText("You cannot follow this user.");
});
