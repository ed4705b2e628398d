import { expect, test } from "./support/fixtures";
import { unique } from "./support/member";
import { dialog, moderate } from "./support/moderation";
import { recordRequests } from "./support/network";
import { agree, button, comments, deleteIn, field, heading, link, openAs, returnTo } from "./support/screen";

test("an admin creates a board and edits it", async ({ page, admin }) => {
  const slug = unique("a-");
  await openAs(page, admin, "/");
  await link(page, "Manage boards").click();
  const creation = page.getByRole("region", { name: "New board" });
  await field(creation, "Address").fill("general");
  await field(creation, "Name").fill("Seeds");
  await button(creation, "Create board").click();
  await expect(creation.getByRole("alert")).toHaveText("That one is taken. Choose another.");
  await field(creation, "Address").fill(slug);
  await button(creation, "Create board").click();

  const settings = page.getByRole("group").filter({ hasText: slug });
  await settings.getByText(slug).click();
  await field(settings, "Name").fill("Seed swap");
  await button(settings, "Save").click();
  await expect(settings.getByText("Saved.")).toBeVisible();
  await page.goto(`/b/${slug}`);
  await expect(heading(page, "Seed swap")).toBeVisible();
});

test("a member has no staff controls until an admin gives a role, which asks first", async ({ page, otherPage, admin, ben, article }) => {
  await openAs(otherPage, ben, "/admin/boards");
  await expect(otherPage.getByRole("alert")).toHaveText("Only admins can do that.");
  await otherPage.goto(`/a/${article}`);
  await expect(heading(otherPage, "Tomatoes")).toBeVisible();
  await button(otherPage, "More actions").click();
  await expect(otherPage.getByRole("menuitem")).toHaveText(["Report"]);

  const changes = recordRequests(page, "SetRole");
  await openAs(page, admin, `/u/${ben.handle}`);
  await moderate(page, ben, "Change the role");
  await field(dialog(page), "Moderator").check();
  await expect(heading(page, `Change the role of @${ben.handle}?`)).toBeVisible();
  expect(changes).toEqual([]);
  await agree(page, "Change the role");
  await expect(page.locator(".profile .badge")).toHaveText("Moderator");
  await returnTo(otherPage);
  await expect(otherPage.getByRole("menuitem")).toHaveText(["Report", "Pin", "Lock", "Move", "Hide", "Delete", "Ban the author"]);
});

test("a moderator deletes someone's comment and article", async ({ page, admin, ana, ben, board, article }) => {
  await admin.makeModerator(ben);
  await ana.comment(article, "Buy my seeds");
  await openAs(page, ben, `/b/${board.slug}`);
  await link(page, "Tomatoes").click();
  await deleteIn(comments(page));
  await expect(page.getByText("No comments yet.")).toBeVisible();
  await deleteIn(page.getByRole("article"));
  await expect(page).toHaveURL(`/b/${board.slug}`);
  await expect(page.getByText("Nothing has been posted yet.")).toBeVisible();
});

test("a double click on Ban bans once, and one on Follow follows", async ({ page, admin, ana }) => {
  const [bans, unfollows] = [recordRequests(page, "BanUser"), recordRequests(page, "Unfollow")];
  await openAs(page, admin, `/u/${ana.handle}`);
  await button(page, "Follow").click();
  // The answer has come between the two clicks.
  await expect(button(page, "Unfollow")).toHaveAttribute("aria-disabled", "false");
  await button(page, "Unfollow").dispatchEvent("click", { detail: 2 });
  await expect(button(page, "Unfollow")).toHaveAttribute("aria-disabled", "false");

  await moderate(page, ana, "Ban");
  await button(dialog(page), "Ban").dblclick();
  await expect(page.locator(".profile .tag")).toHaveText("Banned");
  expect([bans.length, unfollows.length]).toEqual([1, 0]);
});
