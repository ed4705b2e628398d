import { expect } from "./support/fixtures";
import { unique } from "./support/member";
import { ban, dialog, hide, holdToast, openUntil, test } from "./support/moderation";
import { agree, alert, button, choose, comment, comments, field, heading, headlines, likeButton, link, main, openAs, side, toast } from "./support/screen";

test("an author sees that a post is held, and later that it is hidden and why", async ({ page, admin, ana, board, article, changeSite }) => {
  const word = unique("pills");
  await changeSite({ reviewWords: [word] });
  await openAs(page, ana, `/a/${article}`);
  await field(page, "Your comment").fill(`Buy ${word}`);
  await button(page, "Comment").click();
  await expect(comment(page, word)).toContainText("This is held until staff approve it.");
  await expect(button(comment(page, word), "Reply")).toHaveCount(0);
  const held = new URL(page.url()).hash.slice(1);
  await hide(admin, [held], "No selling");
  await openUntil(page, `/c/${held}`, page.getByText("No selling"));
  await expect(comment(page, word)).toContainText("Staff have hidden this. Only its author and staff see it. Reason: No selling");

  await ana.comment(article, "Harmless");
  await choose(comment(page, "Harmless"), "Edit");
  await field(comments(page), "Your comment").fill(`More ${word}`);
  await button(page, "Save").click();
  await expect(comment(page, `More ${word}`)).toContainText("This is held until staff approve it.");

  await hide(admin, [article], "Wrong season");
  await openUntil(page, `/a/${article}`, page.getByText("Reason: Wrong season"));
  await expect(heading(page, "Tomatoes")).toBeVisible();
  await expect(field(page, "Your comment")).toHaveCount(0);
  await expect(likeButton(page)).toHaveCount(0);

  await page.goto(`/b/${board.slug}/new`);
  await field(page, "Text").fill(`All about ${word}`);
  await button(page, "Post").click();
  await expect(main(page).getByText("This is held until staff approve it.")).toBeVisible();
});

test("a banned member sees why, and until when", async ({ page, admin, ana }) => {
  await ban(admin, ana, { reason: "Three warnings", until: "2099-03-04T12:00:00Z" });
  await openAs(page, ana, "/rules");
  await openUntil(page, "/rules", page.getByText("Three warnings"));
  await expect(main(page).getByRole("status").first()).toHaveText(/^Your account is banned\..* The ban ends on Mar [45], 2099, .* Reason: Three warnings$/);
});

test("a comment that is hidden and restored returns to its place in an open thread", async ({ page, otherPage, admin, ana, article }) => {
  await ana.commentMany(article, 2);
  await otherPage.goto(`/a/${article}`);
  await openAs(page, admin, `/a/${article}`);
  await expect(comments(otherPage)).toHaveCount(2);
  await choose(comment(page, "Comment 1."), "Hide");
  await agree(page, "Hide");
  const told = await holdToast(page, "Hid 1 post.");
  await expect(comments(otherPage)).toHaveText([/Comment 2\./]);
  await button(told, "Undo").click();
  for (const reader of [page, otherPage]) await expect(comments(reader)).toHaveText([/Comment 1\./, /Comment 2\./]);
});

test("staff pin, lock, move and hide an article from its menu, and readers are told", async ({ page, otherPage, admin, ben, board, article }) => {
  const other = await admin.createBoard();
  await ben.post(board, "Newer");
  await openAs(page, admin, `/a/${article}`);
  const post = page.getByRole("article");
  await choose(post, "Pin");
  await expect(post.getByText("Pinned")).toBeVisible();
  await choose(post, "Lock");
  await expect(post.getByText("Locked")).toBeVisible();
  await expect(field(page, "Your comment")).toBeVisible();

  await openAs(otherPage, ben, `/b/${board.slug}`);
  const pins = otherPage.getByRole("list", { name: "Pinned" });
  await openUntil(otherPage, `/b/${board.slug}`, main(otherPage).filter({ has: pins, hasText: /Newer.*Locked/s }));
  await expect(headlines(otherPage)).toHaveText(["Newer", "Tomatoes"]);
  await pins.getByRole("link", { name: /Tomatoes/ }).click();
  await expect(otherPage.getByText("This article is locked. Only staff can comment.")).toBeVisible();
  await expect(field(otherPage, "Your comment")).toHaveCount(0);

  await choose(post, "Move");
  await field(page, "To the board").selectOption(other.slug);
  await agree(page, "Move");
  await expect(link(post, other.slug)).toBeVisible();
  await expect(post.getByText("Pinned")).toHaveCount(0);

  await choose(post, "Hide");
  await field(page, "Reason (optional)").fill("A duplicate");
  await agree(page, "Hide");
  const told = await holdToast(page, "Hid 1 post.");
  await expect(main(page).getByText("Reason: A duplicate")).toBeVisible();
  await expect(heading(otherPage, "Nothing is here")).toBeVisible();
  await button(told, "Undo").click();
  await expect(main(page).getByText("Staff have hidden this.")).toHaveCount(0);
  await expect(likeButton(post)).toBeVisible();
});

test("a report's note outlasts its dialog, and a guest's Report leads to sign-in", async ({ page, otherPage, ben, article }) => {
  await openAs(page, ben, `/a/${article}`);
  await choose(page.getByRole("article"), "Report");
  await field(page, "Note (optional)").fill("x".repeat(1001));
  await page.keyboard.press("Escape");
  await expect(dialog(page)).toHaveCount(0);
  await choose(page.getByRole("article"), "Report");
  await agree(page, "Report");
  await expect(field(page, "Note (optional)")).toHaveAccessibleDescription("Shorten this to 1,000 characters or fewer.");

  await otherPage.goto(`/a/${article}`);
  await choose(otherPage.getByRole("article"), "Report");
  await expect(heading(otherPage, "Sign in")).toBeVisible();
});

test("an admin restricts and archives a board, and it says so and offers no more than it takes", async ({ page, otherPage, admin, ben, board, article }) => {
  await openAs(page, admin, "/admin/boards");
  const settings = page.getByRole("group").filter({ hasText: board.slug });
  await settings.getByText(`/b/${board.slug}`).click();
  await field(settings, "Who reads it").selectOption("Members");
  await field(settings, "Who posts articles").selectOption("Staff");
  await button(settings, "Save").click();
  await expect(settings.getByText("Saved.")).toBeVisible();

  const tags = otherPage.locator(".page-heading .tag");
  const openBoard = (texts: string[]): Promise<void> => expect(async () => {
    await openAs(otherPage, ben, `/b/${board.slug}`);
    await expect(heading(otherPage, board.slug)).toBeVisible();
    expect(await tags.allTextContents()).toEqual(texts);
  }).toPass({ timeout: 60_000 });
  await openBoard(["Members only", "Only staff post here"]);
  await expect(link(otherPage, "Write")).toHaveCount(0);
  await expect(side(otherPage).getByRole("link", { name: board.slug })).toContainText("Members only");
  await link(otherPage, "New article").click();
  await expect(alert(otherPage)).toHaveText("Only staff can post articles to this board.");

  await field(settings, "Archived").check();
  await button(settings, "Save").click();
  await openBoard(["Members only", "Archived"]);
  await openUntil(otherPage, `/a/${article}`, otherPage.getByText("This board is archived."));
  await expect(field(otherPage, "Your comment")).toHaveCount(0);
  await expect(likeButton(otherPage)).toHaveCount(0);
});

test("only an empty board can be deleted", async ({ page, admin, ana, board }) => {
  const empty = await admin.createBoard();
  await ana.post(board, "In the way");
  await openAs(page, admin, "/admin/boards");
  for (const [{ slug }, outcome] of [[board, "The board still has articles"], [empty, "The board is deleted."]] as const) {
    const settings = page.getByRole("group").filter({ hasText: slug });
    await settings.getByText(`/b/${slug}`).click();
    await button(settings, "Delete the board").click();
    await agree(page, "Delete");
    await expect(toast(page).last()).toContainText(outcome);
  }
  await expect(page.getByText(empty.slug)).toHaveCount(0);
  await expect(link(side(page), board.slug)).toBeVisible();
});
