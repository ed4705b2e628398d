import { expect, test } from "./support/fixtures";
import { tapSockets } from "./support/network";
import { button, comment, comments, count, deleteIn, field, heading, headlines, likeButton, link, openAs } from "./support/screen";

test("one browser sees another's view, like, comment and deletion arrive", async ({ page, otherPage, ana, article }) => {
  await page.goto(`/a/${article}`);
  await expect(count(page, "Views")).toHaveText("Views 1");
  await openAs(otherPage, ana, `/a/${article}`);
  await expect(count(page, "Views")).toHaveText("Views 2");

  await likeButton(otherPage).click();
  await expect(count(page, "Likes")).toHaveText("Likes 1");
  await expect(likeButton(page)).toHaveAttribute("aria-pressed", "false");
  await expect(likeButton(otherPage)).toHaveAttribute("aria-pressed", "true");

  await field(otherPage, "Your comment").fill("Ripe at last");
  await button(otherPage, "Comment").click();
  await expect(comment(page, "Ripe at last")).toBeVisible();
  await expect(count(page, "Comments")).toHaveText("Comments 1");

  await deleteIn(otherPage.getByRole("article"));
  await expect(heading(page, "Nothing is here")).toBeVisible();
});

test("a board's counts move, and a deleted article leaves it", async ({ page, ana, board, article }) => {
  await openAs(page, ana, `/b/${board.slug}`);
  await expect(count(page, "Likes")).toHaveText("Likes 0");
  await ana.like(article);
  await expect(count(page, "Likes")).toHaveText("Likes 1");
  await ana.deleteArticle(article);
  await expect(headlines(page)).toHaveCount(0);
});

test("a dropped socket reconnects, and what was missed arrives", async ({ page, ana, article }) => {
  const sockets = await tapSockets(page);
  const id = await ana.comment(article, "Before the cut");
  await openAs(page, ana, `/a/${article}`);
  await expect(comment(page, "Before the cut")).toBeVisible();
  await ana.like(article);
  await expect(count(page, "Likes")).toHaveText("Likes 1");

  await sockets.cut();
  await ana.editComment(id, "During the cut");
  sockets.mend();
  await expect(comments(page)).toHaveText([/During the cut/]);
  await ana.comment(article, "After the cut");
  await expect(comments(page)).toHaveText([/During the cut/, /After the cut/]);
});

test("going back to an article brings the comments that were written meanwhile", async ({ page, ana, board, article }) => {
  await openAs(page, ana, `/a/${article}`);
  await expect(page.getByText("No comments yet.")).toBeVisible();
  await link(page, board.slug).click();
  await expect(headlines(page)).toHaveCount(1);
  await ana.comment(article, "While you were out");
  await expect(count(page, "Comments")).toHaveText("Comments 1");
  await page.goBack();
  await expect(comment(page, "While you were out")).toBeVisible();
});
