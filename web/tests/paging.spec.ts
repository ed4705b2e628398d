import type { Route } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import type { Board } from "./support/member";
import { delayAnswers, tapSockets } from "./support/network";
import { button, comment, comments, deleteIn, field, heading, headlines, link, main, openAs, topOf } from "./support/screen";
import { imageHost } from "./support/watch";

const pageSize = 30;
let long: Board;

/** The titles from "Number first" downwards. */
const numbers = (first: number, length: number): string[] => Array.from({ length }, (_, index) => `Number ${String(first - index)}`);

test.beforeAll(async ({ admin }) => {
  long = await admin.createBoard();
  await admin.postMany(long, 10 * pageSize + 1);
});

test("page numbers come in blocks of ten", async ({ page, admin }) => {
  await openAs(page, admin, `/b/${long.slug}`);
  const pages = page.getByRole("navigation", { name: "Pages" });
  await expect(pages.getByRole("link")).toHaveText(["1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "…", "Next"]);
  await link(pages, "2").click();
  await expect(page).toHaveURL(`/b/${long.slug}?page=2`);
  await expect(headlines(page).first()).toHaveText("Number 271");
  await expect(headlines(page).first()).toBeInViewport();
  await expect(main(page)).toBeFocused();

  await link(pages, "Next ten pages").click();
  await expect(headlines(page)).toHaveText(["Number 1"]);
  await expect(pages.getByRole("link")).toHaveText(["Previous", "…", "11"]);
  await page.goto(`/b/${long.slug}?page=32`);
  await expect(page.getByText("This page is past the end.")).toBeVisible();
  await expect(main(page).locator("a[href*='page=']")).toHaveText(["Go to the first page"]);
});

test("an infinite scroll is where it was after Back, a reload, and Back from another site", async ({ page, admin }) => {
  await openAs(page, admin, `/b/${long.slug}`);
  await button(page, "Scroll").click();
  for (const last of ["Number 272", "Number 242", "Number 230"]) await link(page, last).scrollIntoViewIfNeeded();
  const row = link(page, "Number 230");
  const top = await topOf(row);
  await row.click();
  await expect(heading(page, "Number 230")).toBeInViewport();
  await page.goBack();
  await expect.poll(() => topOf(row)).toBe(top);

  await page.reload();
  await expect.poll(() => topOf(row)).toBe(top);
  await page.goto("/healthz");
  await page.goBack();
  await expect.poll(() => topOf(row)).toBe(top);
  await expect(headlines(page)).toHaveText(numbers(301, 3 * pageSize));
});

test("a numbered page is where it was after Back and a reload", async ({ page, admin }) => {
  await openAs(page, admin, `/b/${long.slug}?page=3`);
  const row = link(page, "Number 212");
  await row.scrollIntoViewIfNeeded();
  const top = await topOf(row);
  await row.click();
  await expect(heading(page, "Number 212")).toBeInViewport();
  await page.goBack();
  await expect.poll(() => topOf(row)).toBe(top);
  await page.reload();
  await expect.poll(() => topOf(row)).toBe(top);
});

test("Next and Previous go on from the rows that the reader saw", async ({ page, ana, board }) => {
  const ids = await ana.postMany(board, 65);
  await openAs(page, ana, `/b/${board.slug}`);
  await expect(headlines(page)).toHaveText(numbers(65, pageSize));
  await ana.post(board, "Newer");
  const delay = await delayAnswers(page, "BoardPageBeside");
  await link(page, "Next").click();
  await delay.answered;
  await expect(headlines(page), "the old rows under the new number").toHaveCount(0);
  await delay.release();
  await expect(headlines(page)).toHaveText(numbers(35, pageSize));

  for (const id of ids.slice(-8)) await ana.deleteArticle(id);
  await link(page, "Next").click();
  await expect(headlines(page)).toHaveText(numbers(5, 5));
  await link(page, "Previous").click();
  await expect(headlines(page)).toHaveText(numbers(35, pageSize));
  await link(page, "Previous").click();
  await expect(headlines(page)).toHaveText(["Newer", ...numbers(57, 22)]);
});

test("deleting one's article from a scrolled list, and going Back, repeats and drops no row", async ({ page, ana, board }) => {
  await ana.postMany(board, 45);
  await openAs(page, ana, `/b/${board.slug}`);
  await button(page, "Scroll").click();
  await link(page, "Number 16").scrollIntoViewIfNeeded();
  await expect(headlines(page)).toHaveCount(45);
  await link(page, "Number 17").click();
  await deleteIn(page.getByRole("article"));
  await expect(page).toHaveURL(`/b/${board.slug}`);
  await expect(main(page)).toBeFocused();
  await page.goBack();
  await expect(headlines(page)).toHaveText(numbers(45, 45).filter((title) => title !== "Number 17"));
  await expect(link(page, "Number 16")).toBeInViewport();
});

test("a long comment's permalink lands on its start, below images that have not loaded", async ({ page, ana, board }) => {
  const images: Route[] = [];
  await page.route(`${imageHost}/*`, (route) => { images.push(route); });
  const article = await ana.post(board, "Pictures", `![](${imageHost}/a.svg)`, [`${imageHost}/b.svg`]);
  const id = await ana.comment(article, "A line\n".repeat(100));
  await openAs(page, ana, `/c/${id}`);
  await expect(comments(page).locator("header")).toBeInViewport();
  await expect(comments(page)).toBeFocused();
  const height = (await page.getByRole("article").boundingBox())?.height;
  await expect.poll(() => images.length).toBe(2);
  for (const image of images) await image.fulfill({ contentType: "image/svg+xml", body: '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="900"/>' });
  for (const image of await page.locator("img.picture").all()) await expect(image).toHaveJSProperty("naturalHeight", 900);
  expect((await page.getByRole("article").boundingBox())?.height).toBe(height);
});

test("a linked comment and an open reply stay when the thread shifts, and Next goes on from them", async ({ page, ana, article }) => {
  const ids = await ana.commentMany(article, 52);
  const sockets = await tapSockets(page);
  await openAs(page, ana, `/c/${ids[49] ?? ""}`);
  await button(comment(page, "Comment 49."), "Reply").click();
  await page.keyboard.type("Half a");
  await sockets.cut();
  for (const text of ["Pushes", "them", "over"]) await ana.comment(article, text, ids[0]);
  sockets.mend();
  await expect(comment(page, "Pushes")).toBeAttached();
  await expect(comment(page, "Comment 48.")).toHaveCount(0);
  await expect(comment(page, "Comment 50.")).toBeAttached();
  await page.keyboard.type(" thought");
  await expect(field(page, "Your reply")).toHaveValue("Half a thought");

  await link(page, "Next").click();
  await expect(comments(page).locator(".markdown")).toHaveText(["Comment 48.", "Comment 49.", "Comment 50.", "Comment 51.", "Comment 52."]);
  await expect(field(page, "Your reply")).toHaveValue("Half a thought");
});

test("a thread's Next and Previous go on from the comments that the reader saw, though the edge was deleted unseen", async ({ page, ana, article }) => {
  const ids = await ana.commentMany(article, 53);
  const texts = comments(page).locator(".markdown");
  await (await tapSockets(page)).cut();
  await openAs(page, ana, `/a/${article}`);
  await expect(texts).toHaveCount(50);
  await ana.deleteComment(ids[49] ?? "");
  await link(page, "Next").click();
  await expect(texts).toHaveText(["Comment 51.", "Comment 52.", "Comment 53."]);

  for (const id of ids.slice(0, 2)) await ana.deleteComment(id);
  await link(page, "Previous").click();
  await expect(texts).toHaveText(Array.from({ length: 47 }, (_, index) => `Comment ${String(index + 3)}.`));
});

test("a board's Active order puts the newest comment's article first, and has an address", async ({ page, ana, board }) => {
  const [oldest = ""] = await ana.postMany(board, 3);
  await ana.comment(oldest, "Back to the top");
  await openAs(page, ana, `/b/${board.slug}`);
  await expect(headlines(page)).toHaveText(numbers(3, 3));
  await link(page, "Active").click();
  await expect(page).toHaveURL(`/b/${board.slug}?order=active`);
  // This order follows a moment later.
  await expect(async () => {
    await page.reload();
    await expect(headlines(page)).toHaveText(["Number 1", "Number 3", "Number 2"], { timeout: 2000 });
  }).toPass();
});
