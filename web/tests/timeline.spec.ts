import { expect, test } from "./support/fixtures";
import { button, field, heading, link, openAs } from "./support/screen";

test("following someone fills the home timeline, and unfollowing empties it", async ({ page, ana, ben, board }) => {
  await ana.postMany(board, 31);
  await openAs(page, ben, `/u/${ana.handle}`);
  await button(page, "Follow").click();
  await link(page, "Followers 1").click();
  await expect.poll(() => ben.timeline()).toHaveLength(31);
  await expect.poll(() => ana.followerCount()).toBe(1);
  await page.reload();
  await expect(link(page, ben.handle)).toBeVisible();

  await link(page, "Home").click();
  await page.getByText("Number 2", { exact: true }).scrollIntoViewIfNeeded();
  await expect(page.getByRole("article")).toHaveCount(31);

  await link(page, "Profile").click();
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

  await link(page, "Rain at last").click();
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
  await page.clock.fastForward("00:15");
  await expect(button(page, "Show new posts")).toBeVisible();
  await expect(page.getByRole("article")).toHaveText([/Earlier/]);
  await button(page, "Show new posts").click();
  await expect(page.getByRole("article")).toHaveText([/Later/, /Earlier/]);
  await expect(button(page, "Show new posts")).toHaveCount(0);
});

test("only an excerpt that was cut ends in an ellipsis", async ({ page, ana, board }) => {
  await ana.post(board, null, "All of it");
  await ana.post(board, null, "word ".repeat(60));
  await expect.poll(() => ana.timeline()).toHaveLength(2);
  await openAs(page, ana, "/home");
  await expect(page.locator(".teaser")).toHaveText([/word…$/, "All of it"]);
});
