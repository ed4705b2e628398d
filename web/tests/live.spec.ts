import { expect, test } from "./support/fixtures";
import { delayAnswers, recordRequests, tapSockets } from "./support/network";
import { button, comment, comments, count, deleteIn, field, heading, headlines, likeButton, link, main, openAs } from "./support/screen";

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
  await expect(count(page.getByRole("article"), "Likes")).toHaveText("Likes 1");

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
  await link(main(page), board.slug).click();
  await expect(headlines(page)).toHaveCount(1);
  await ana.comment(article, "While you were out");
  await expect(count(page, "Comments")).toHaveText("Comments 1");
  await page.goBack();
  await expect(comment(page, "While you were out")).toBeVisible();
});

test("a thread loads though comments come faster than its answer, and each is applied without a read", async ({ page, ana, article }) => {
  const reads = recordRequests(page, "Thread");
  const sockets = await tapSockets(page);
  const delay = await delayAnswers(page, "Thread");
  const first = await ana.comment(article, "First");
  await openAs(page, ana, `/a/${article}`);
  await delay.answered;
  await sockets.subscribed("CommentChanged");
  await ana.commentMany(article, 3);
  await expect(count(page, "Comments")).toHaveText("Comments 4");
  await delay.release();
  await expect(comments(page)).toHaveCount(4);
  // One more read covers the time before the subscription began.
  await expect.poll(() => reads.length).toBe(2);

  const reply = await ana.comment(article, "A reply", first);
  await expect(comments(page)).toContainText(["First", "A reply", "Comment 1", "Comment 2", "Comment 3"]);
  await ana.editComment(reply, "Edited");
  await ana.deleteComment(first);
  await expect(comments(page)).toContainText(["This comment was deleted.", "Edited", "Comment 1", "Comment 2", "Comment 3"]);
  expect(reads).toHaveLength(2);
});

test("a socket that goes silent is noticed, and replaced", async ({ page, ana, article }) => {
  const sockets = await tapSockets(page);
  await page.clock.install();
  await openAs(page, ana, `/a/${article}`);
  await ana.like(article);
  await sockets.subscribed("LiveCounts");
  await expect(count(page, "Likes")).toHaveText("Likes 1");
  sockets.silence();
  await ana.comment(article, "In the silence");
  await expect(async () => {
    await page.clock.fastForward("00:21");
    await expect(page.getByText("Live updates have stopped.")).toBeVisible({ timeout: 1000 });
  }).toPass();
  sockets.mend();
  await expect(comment(page, "In the silence")).toBeVisible();
  await expect(page.getByText("Live updates have stopped.")).toBeHidden();
});

test("a subscription that the server ends after it has delivered is opened again", async ({ page, ana, article }) => {
  const sockets = await tapSockets(page);
  await openAs(page, ana, `/a/${article}`);
  await sockets.subscribed("CommentChanged");
  await ana.comment(article, "Delivered");
  await expect(comments(page)).toHaveCount(1);
  sockets.end("CommentChanged");
  for (const text of ["In the gap", "After it", "And later"]) {
    await ana.comment(article, text);
    await expect(comment(page, text)).toBeVisible();
  }
});

test("a slow answer does not overwrite a newer live count", async ({ page, ana, ben, article }) => {
  const delay = await delayAnswers(page, "Like");
  await openAs(page, ana, `/a/${article}`);
  await likeButton(page).click();
  await delay.answered;
  await ben.like(article);
  // Its message comes with the like's, or after it.
  await ben.comment(article, "Nice");
  await expect(count(page, "Comments")).toHaveText("Comments 1");
  await delay.release();
  await expect(likeButton(page.getByRole("article"))).toHaveText("Likes 2");
});

test("an open list counts new articles, and shows them when asked", async ({ page, ana, board, article }) => {
  const sockets = await tapSockets(page);
  await openAs(page, ana, `/b/${board.slug}`);
  await expect(link(page, "Tomatoes")).toHaveAttribute("href", `/a/${article}`);
  await sockets.subscribed("ArticleCreated");
  await sockets.subscribed("LiveCounts");
  await ana.like(article);
  await expect(count(page, "Likes")).toHaveText("Likes 1");
  await ana.postMany(board, 3);
  await expect(button(page, "3 new articles")).toBeVisible();
  await expect(headlines(page)).toHaveCount(1);
  await button(page, "3 new articles").click();
  await expect(headlines(page)).toHaveText(["Number 3", "Number 2", "Number 1", "Tomatoes"]);
  await expect(button(page, "3 new articles")).toBeHidden();
});

test("a list counts the articles of a gap, whatever the browser's clock says", async ({ page, ana, board }) => {
  const sockets = await tapSockets(page);
  await page.clock.setSystemTime(Date.now() + 60 * 60_000);
  await openAs(page, ana, `/b/${board.slug}`);
  await expect(page.getByText("Nothing has been posted yet.")).toBeVisible();
  await sockets.subscribed("ArticleCreated");
  await sockets.cut();
  await ana.postMany(board, 3);
  sockets.mend();
  await expect(button(page, "3 new articles")).toBeVisible();
});
