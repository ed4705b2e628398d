import { expect, test } from "./support/fixtures";
import { delayAnswers } from "./support/network";
import { button, cards, choose, chooseInAccount, comments, field, heading, headlines, link, main, openAs, side } from "./support/screen";

test("Back shows what others have edited and deleted meanwhile", async ({ page, ana, board, article }) => {
  const other = await ana.post(board, "Peas");
  const [first = "", second = ""] = await ana.commentMany(article, 2);
  await openAs(page, ana, `/b/${board.slug}`);
  await link(page, "Tomatoes").click();
  await expect(comments(page)).toHaveCount(2);
  await link(side(page), "Drafts").click();
  await expect(heading(page, "Drafts")).toBeVisible();
  await Promise.all([ana.deleteArticle(other), ana.retitle(article, "Peppers"), ana.deleteComment(first), ana.editComment(second, "Edited")]);
  await page.goBack();
  await expect(heading(page, "Peppers")).toBeVisible();
  await expect(comments(page)).toHaveText([/Edited/]);
  await page.goBack();
  await expect(headlines(page)).toHaveText(["Peppers"]);
});

test("Back never shows a list from before the viewer's own post or unfollow", async ({ page, ana, ben, board, article }) => {
  await ben.follow(ana);
  await expect.poll(() => ben.timeline()).toHaveLength(1);
  await openAs(page, ben, "/home");
  await expect(link(page, "Tomatoes")).toHaveAttribute("href", `/a/${article}`);
  await link(cards(page), `@${ana.handle}`).click();
  await button(page, "Unfollow").click();
  await expect(button(page, "Follow")).toBeVisible();
  const delay = await delayAnswers(page, "Home");
  await page.goBack();
  await delay.answered;
  await expect(cards(page)).toHaveCount(0);
  await delay.release();
  await expect(page.getByText("Follow people")).toBeVisible();

  await link(side(page), board.slug).click();
  await link(page, "Write").click();
  await field(page, "Text").fill("Just posted");
  await button(page, "Post").click();
  await expect(page.getByRole("article")).toContainText("Just posted");
  await page.goBack();
  await expect(headlines(page)).toHaveText(["Just posted", "Tomatoes"]);
});

test("Edit and settings are filled afresh, and a save reverts nothing that was changed elsewhere", async ({ page, ana, article }) => {
  await openAs(page, ana, `/a/${article}/edit`);
  await button(page, "Cancel").click();
  await ana.editArticle(article, "Changed elsewhere.");
  await choose(page.getByRole("article"), "Edit");
  await expect(field(page, "Text")).toHaveValue("Changed elsewhere.");

  await ana.updateProfile({ bio: "From the phone" });
  await chooseInAccount(page, "Settings");
  await expect(field(page, "About you")).toHaveValue("From the phone");
  await ana.updateProfile({ bio: "From the phone again" });
  await field(page, "Display name").fill("Ana");
  await button(page, "Save").click();
  await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
  expect(await ana.profile()).toMatchObject({ displayName: "Ana", bio: "From the phone again" });
});

test("the board form saves only what was changed in it", async ({ page, admin, board }) => {
  await openAs(page, admin, "/admin/boards");
  const settings = main(page).getByRole("group").filter({ hasText: board.slug });
  await settings.locator("summary").click();
  await admin.updateBoard(board, { description: "From elsewhere" });
  await field(settings, "Name").fill("Renamed");
  await button(settings, "Save").click();
  await expect(settings.getByText("Saved.", { exact: true })).toBeVisible();
  await expect(settings.getByLabel("Description")).toHaveValue("From elsewhere");
});
