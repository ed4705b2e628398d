import { expect, test } from "./support/fixtures";
import { unique } from "./support/member";
import { button, comments, deleteIn, field, heading, link, openAs } from "./support/screen";

test("an admin creates a board and edits it", async ({ page, admin }) => {
  const slug = unique("a-");
  await openAs(page, admin, "/");
  await link(page, "Manage boards").click();
  const creation = page.getByRole("region", { name: "New board" });
  await field(creation, "Address").fill("general");
  await field(creation, "Name").fill("Seeds");
  await button(creation, "Create board").click();
  await expect(creation.getByRole("alert")).toHaveText("That address is taken.");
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
  await expect(otherPage.getByRole("alert")).toHaveText("You may not do that.");
  await otherPage.goto(`/a/${article}`);
  await expect(heading(otherPage, "Tomatoes")).toBeVisible();
  await expect(button(otherPage, "Delete")).toHaveCount(0);

  await openAs(page, admin, `/u/${ben.handle}`);
  await field(page, "Role").selectOption("Moderator");
  await button(page, "Save").click();
  await expect(page.locator(".profile .tag")).toHaveText("Moderator");
  await otherPage.reload();
  await expect(button(otherPage, "Delete")).toBeVisible();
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

test("a ban stops someone's writing until it is lifted", async ({ page, otherPage, admin, ana, article }) => {
  await openAs(page, admin, `/u/${ana.handle}`);
  await button(page, "Ban").click();
  await expect(page.getByText("Banned", { exact: true })).toBeVisible();

  await openAs(otherPage, ana, `/a/${article}`);
  await expect(otherPage.getByText("Your account is banned.")).toBeVisible();
  await field(otherPage, "Your comment").fill("Sorry");
  await button(otherPage, "Comment").click();
  await expect(otherPage.getByRole("alert")).toHaveText("You may not do that.");

  await button(page, "Lift the ban").click();
  await expect(button(page, "Ban")).toBeVisible();
  await button(otherPage, "Comment").click();
  await expect(comments(otherPage)).toHaveText([/Sorry/]);
});
