import { expect, test } from "./support/fixtures";
import { button, comment, comments, deleteIn, field, openAs } from "./support/screen";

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
  await deleteIn(comment(page, "They liked it"));
  await expect(comments(page)).toHaveText([/Try copper/]);
});

test("a comment's edit conflict shows both texts", async ({ page, ana, article }) => {
  const id = await ana.comment(article, "Water daily");
  await openAs(page, ana, `/a/${article}`);
  await button(comments(page), "Edit").click();
  await field(comments(page), "Your comment").fill("Water weekly");
  await ana.editComment(id, "Water monthly");
  await button(page, "Save").click();
  await expect(field(page, "The saved text")).toHaveValue("Water monthly");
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
