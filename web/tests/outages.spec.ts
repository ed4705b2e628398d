import { expect, test } from "./support/fixtures";
import { holdOnce, intercept, takeDown, tapSockets, unavailable } from "./support/network";
import { button, count, heading, headlines, likeButton, link, main, openAs, side, toast } from "./support/screen";

test("a like shows before its answer, and rolls back if it fails", async ({ page, ana, article }) => {
  const dropLike = await holdOnce(page, "Like");
  await openAs(page, ana, `/a/${article}`);
  await likeButton(page).click();
  await expect(likeButton(page)).toHaveText("Likes 1");
  await expect(likeButton(page)).toHaveAttribute("aria-pressed", "true");

  await dropLike();
  await expect(likeButton(page)).toHaveText("Likes 0");
  await expect(likeButton(page)).toHaveAttribute("aria-pressed", "false");
  await expect(toast(page)).toContainText("No answer came");

  await Promise.all([page.waitForResponse((response) => !!response.request().postData()?.includes("likeArticle")), likeButton(page).click()]);
  await page.reload();
  await expect(likeButton(page)).toHaveAttribute("aria-pressed", "true");
  await likeButton(page).click();
  await expect(likeButton(page)).toHaveText("Likes 0");
});

test("with comments down the article shows", async ({ page, ana, article }) => {
  await (await tapSockets(page)).cut();
  await takeDown(page, ["commentPage", "commentCount"]);
  await openAs(page, ana, `/a/${article}`);
  const thread = page.getByRole("region", { name: "Comments" });
  await expect(heading(page, "Tomatoes")).toBeVisible();
  await expect(count(page, "Comments")).toHaveText("Comments –");
  await expect(thread.getByRole("alert")).toContainText("unavailable right now");
});

test("with likes down a board shows, also as live counts come in", async ({ page, ana, board, article }) => {
  await takeDown(page, ["likeCount", "viewerHasLiked"]);
  await openAs(page, ana, `/b/${board.slug}`);
  await expect(page.getByRole("alert")).toContainText("Part of this page could not be loaded.");
  await ana.comment(article, "Still here");
  await expect(count(page, "Comments")).toHaveText("Comments 1");
  await expect(headlines(page)).toHaveText(["Tomatoes"]);
});

test("with the hot list down the boards show", async ({ page }) => {
  await takeDown(page, ["hotArticles"]);
  await page.goto("/");
  await expect(main(page).getByRole("alert")).toContainText("unavailable right now");
  await expect(link(side(page), "General")).toBeVisible();
});

test("with accounts down a guest still reads", async ({ page, article }) => {
  await takeDown(page, ["author"]);
  // `site` cannot be null, so its error takes the whole answer with it.
  await intercept(page, "Session", (route) => route.fulfill({ json: { data: null, errors: [unavailable(["site"])] } }));
  await page.goto(`/a/${article}`);
  await expect(heading(page, "Tomatoes")).toBeVisible();
  await expect(page.getByRole("article")).toContainText("unknown");
});

test("a page that is slow says so, and one that fails can be tried again", async ({ page, ana, board, article }) => {
  const dropArticle = await holdOnce(page, "Article");
  await openAs(page, ana, `/b/${board.slug}`);
  await link(page, "Tomatoes").click();
  await expect(page).toHaveURL(`/a/${article}`);
  await expect(page.getByRole("status").filter({ hasText: "Loading…" })).toBeVisible();
  await dropArticle();
  await button(page, "Try again").click();
  await expect(heading(page, "Tomatoes")).toBeVisible();
});
