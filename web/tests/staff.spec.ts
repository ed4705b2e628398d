import { expect, test } from "./support/fixtures";
import { unique } from "./support/member";
import { recordRequests } from "./support/network";
import { button, comments, deleteIn, field, heading, link, openAs, returnTo } from "./support/screen";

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

test("a member has no staff controls until an admin gives a role", async ({ page, otherPage, admin, ben, article }) => {
  await openAs(otherPage, ben, "/admin/boards");
  await expect(otherPage.getByRole("alert")).toHaveText("Only admins can do that.");
  await otherPage.goto(`/a/${article}`);
  await expect(heading(otherPage, "Tomatoes")).toBeVisible();
  await expect(button(otherPage, "More actions")).toHaveCount(0);

  await openAs(page, admin, `/u/${ben.handle}`);
  await field(page, "Role").selectOption("Moderator");
  await button(page, "Set the role").click();
  await expect(page.locator(".profile .badge")).toHaveText("Moderator");
  await returnTo(otherPage);
  await expect(button(otherPage, "More actions")).toBeVisible();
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

test("a double click on Ban bans, and one on Follow follows", async ({ page, admin, ana }) => {
  const [bans, unfollows] = [recordRequests(page, "SetBanned"), recordRequests(page, "Unfollow")];
  await openAs(page, admin, `/u/${ana.handle}`);
  for (const [name, undo] of [["Follow", "Unfollow"], ["Ban", "Lift the ban"]] as const) {
    await button(page, name).click();
    // The answer has come between the two clicks.
    await expect(button(page, undo)).toHaveAttribute("aria-disabled", "false");
    await button(page, undo).dispatchEvent("click", { detail: 2 });
    await expect(button(page, undo)).toHaveAttribute("aria-disabled", "false");
  }
  expect(await ana.profile()).toMatchObject({ banned: true });
  expect([bans.length, unfollows.length]).toEqual([1, 0]);
});
