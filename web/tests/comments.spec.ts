import { expect, test } from "./support/fixtures";
import { button, choose, comment, comments, deleteIn, field, heading, likeButton, link, openAs } from "./support/screen";

test("replies go under their parent, as deep as the board allows, and keep a deleted one as a placeholder", async ({ page, admin, ana }) => {
  const article = await ana.post(await admin.createBoard({ maxCommentDepth: 2 }), "Slugs");
  await openAs(page, ana, `/a/${article}`);
  await expect(page.getByText("No comments yet.")).toBeVisible();
  for (const text of ["Try beer", "Try copper"]) {
    await field(page, "Your comment").fill(text);
    await button(page, "Comment").click();
    await expect(comment(page, text)).toBeVisible();
    await expect(field(page, "Your comment")).toHaveValue("");
  }
  await button(comment(page, "Try beer"), "Reply").click();
  await field(page, "Your reply").fill("They liked it");
  await button(comment(page, "Try beer"), "Reply").click();
  await expect(field(page, "Your reply")).toHaveCount(0);
  await expect(comments(page)).toContainText(["Try beer", "They liked it", "Try copper"]);
  await expect(button(comment(page, "They liked it"), "Reply")).toHaveCount(0);

  await deleteIn(comment(page, "Try beer"));
  await expect(comments(page)).toContainText(["This comment was deleted.", "They liked it", "Try copper"]);
  await expect(comments(page).first()).toBeFocused();
  await deleteIn(comment(page, "They liked it"));
  await expect(comments(page)).toHaveText([/Try copper/]);
  await expect(comments(page)).toBeFocused();
});

test("a comment's edit conflict shows both texts", async ({ page, ana, article }) => {
  const id = await ana.comment(article, "Water daily");
  await openAs(page, ana, `/a/${article}`);
  await choose(comments(page), "Edit");
  await field(comments(page), "Your comment").fill("Water weekly");
  await ana.editComment(id, "Water monthly");
  await button(page, "Save").click();
  await expect(field(page, "The saved text")).toContainText("Water monthly");
  await button(page, "Replace the saved text").click();
  await expect(comments(page).locator(".markdown")).toHaveText("Water weekly");
});

test("a permalink finds the page that its comment is on now", async ({ page, ana, article }) => {
  const first = await ana.comment(article, "The first");
  await Promise.all(Array.from({ length: 49 }, () => ana.comment(article, "Filler")));
  const last = await ana.comment(article, "The last");
  await openAs(page, ana, `/c/${last}`);
  await expect(page).toHaveURL(`/a/${article}?page=2#${last}`);
  await expect(comments(page)).toHaveText([/The last/]);
  await expect(comments(page).locator("a:has(time)")).toHaveAttribute("href", `/c/${last}`);

  await ana.deleteComment(first);
  await page.goto(`/c/${last}`);
  await expect(page).toHaveURL(`/a/${article}?page=1#${last}`);
  await expect(comment(page, "The last")).toBeInViewport();
});

test("a deleted comment's link leads to its article", async ({ page, ana, article }) => {
  const id = await ana.comment(article, "Soon gone");
  await ana.deleteComment(id);
  await page.goto(`/c/${id}`);
  await expect(heading(page, "Tomatoes")).toBeVisible();
  await expect(page.getByText("The comment that this link led to has been deleted.")).toBeVisible();
});

test("a comment is liked, and its author's profile lists it", async ({ page, ana, ben, article }) => {
  await ana.comment(article, "Stake them early");
  await openAs(page, ben, `/u/${ana.handle}`);
  await link(page, "Comments").click();
  await expect(page.getByRole("article")).toContainText("Stake them early");
  await link(page, "Tomatoes").click();
  const liked = page.waitForResponse((response) => !!response.request().postData()?.includes("likeComment"));
  await likeButton(comments(page)).click();
  await liked;
  await page.reload();
  await expect(likeButton(comments(page))).toHaveText("Likes 1");
  await expect(likeButton(comments(page))).toHaveAttribute("aria-pressed", "true");
});

test("replies past the fifth level, and at the top of a page, say whom they answer", async ({ page, ana, ben, article }) => {
  let parent: string | undefined;
  for (let level = 1; level <= 6; level++) parent = await (level === 5 ? ben : ana).comment(article, `Level ${String(level)}`, parent);
  await ana.commentMany(article, 43);
  await ana.comment(article, "Over the page", await ben.comment(article, "The fiftieth"));
  await openAs(page, ana, `/a/${article}`);
  await expect(comments(page).locator(".answered")).toHaveText([`Reply to @${ben.handle}`]);
  await expect(comment(page, "Level 6").locator(".answered")).toBeVisible();
  await link(page, "Next").click();
  await expect(comment(page, "Over the page").locator(".answered")).toHaveText(`Reply to @${ben.handle}`);
});
