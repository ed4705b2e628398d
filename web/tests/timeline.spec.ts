import { expect, test } from "./support/fixtures";
import { button, cards, chooseInAccount, field, heading, headlines, link, openAs } from "./support/screen";
import { imageHost } from "./support/watch";

test("following someone fills the home timeline, and unfollowing empties it", async ({ page, ana, ben, board }) => {
  await ana.postMany(board, 31);
  await openAs(page, ben, `/u/${ana.handle}`);
  await button(page, "Follow").click();
  await link(page, "Followers 1").click();
  await expect.poll(() => ben.timeline()).toHaveLength(31);
  await expect.poll(() => ana.followerCount()).toBe(1);
  await page.reload();
  await expect(link(page, `@${ben.handle}`)).toBeVisible();

  await link(page, "Home").click();
  await page.getByText("Number 2", { exact: true }).scrollIntoViewIfNeeded();
  await expect(page.getByRole("article")).toHaveCount(31);

  await chooseInAccount(page, "Profile");
  await link(page, "Following 1").click();
  await button(page, "Unfollow").click();
  await expect(link(page, "Following 0")).toBeVisible();
  await link(page, "Home").click();
  await expect(page.getByText("Follow people, and their posts appear here.")).toBeVisible();
});

test("a short post shows at once, and is still there after Back", async ({ page, ana }) => {
  await openAs(page, ana, "/home");
  await expect(page.getByText("Follow people")).toBeVisible();
  await field(page, "What is on your mind?").fill("Rain at last");
  await button(page, "Post").click();
  await expect(page.getByRole("article")).toHaveText([/Rain at last/]);
  await expect(field(page, "What is on your mind?")).toHaveValue("");

  await cards(page).locator("a:has(time)").click();
  await expect(page).toHaveTitle("Rain at last · Madang");
  await expect(heading(page, "Comments")).toBeVisible();
  await page.goBack();
  await expect(field(page, "What is on your mind?")).toBeVisible();
  await expect(page.getByRole("article")).toHaveText([/Rain at last/]);
});

test("a banner offers new posts, and the list waits for it", async ({ page, ana, ben, board }) => {
  await ben.follow(ana);
  await ana.post(board, "Earlier");
  await expect.poll(() => ben.timeline()).toEqual(["Earlier"]);
  await page.clock.install();
  await openAs(page, ben, "/home");
  await expect(page.getByRole("article")).toHaveText([/Earlier/]);

  await ana.post(board, "Later");
  await expect.poll(() => ben.timeline()).toEqual(["Later", "Earlier"]);
  await expect(page.getByRole("article")).toHaveText([/Earlier/]);
  await page.clock.fastForward("00:15");
  await expect(button(page, "1 new article")).toBeVisible();
  await expect(page.getByRole("article")).toHaveText([/Earlier/]);
  await button(page, "1 new article").click();
  await expect(page.getByRole("article")).toHaveText([/Later/, /Earlier/]);
  await expect(button(page, "1 new article")).toHaveCount(0);
});

test("only an excerpt that was cut ends in an ellipsis", async ({ page, ana, board }) => {
  await ana.post(board, null, "All of it");
  await ana.post(board, null, "word ".repeat(60));
  await openAs(page, ana, `/b/${board.slug}`);
  await expect(headlines(page)).toHaveText([/word…$/, "All of it"]);
});

test("an empty Home suggests whom to follow, and fills as the viewer does", async ({ page, ben }) => {
  await openAs(page, ben, "/home");
  const suggestions = page.getByRole("region", { name: "People to follow" });
  await button(suggestions, "Follow").first().click();
  await expect(button(suggestions, "Unfollow")).toBeVisible();
  await expect(cards(page).first()).toBeVisible();
});

test("a card keeps line breaks, links and images", async ({ page, ana, board }) => {
  await page.route(`${imageHost}/*`, (route) => route.fulfill({ path: new URL("../app/icon.svg", import.meta.url).pathname }));
  await ana.post(board, null, "One\ntwo [seeds](https://example.com/seeds)", [`${imageHost}/leaf.svg`]);
  await expect.poll(() => ana.timeline()).toHaveLength(1);
  await openAs(page, ana, "/home");
  await expect(link(cards(page), "seeds")).toHaveAttribute("href", "https://example.com/seeds");
  await expect(cards(page).locator("br")).toHaveCount(1);
  await expect(cards(page).locator("img")).toBeVisible();
});
