import { expect, test } from "./support/fixtures";
import { delayAnswers, recordRequests } from "./support/network";
import { field, headlines, openAs } from "./support/screen";

test("every address opens its screen, under its own title", async ({ page, ana, board, article }) => {
  const titles = {
    [`/b/${board.slug}`]: board.slug,
    [`/b/${board.slug}/new`]: "Write",
    [`/a/${article}`]: "Tomatoes",
    [`/a/${article}/edit`]: "Edit article",
    [`/u/${ana.handle}/followers`]: ana.handle,
    "/home": "Home",
    "/latest": "Latest",
    "/active": "Active",
    "/new": "New article",
    "/drafts": "Drafts",
    "/settings": "Settings",
    "/b/no-such-board": "Nothing is here",
    "/b/no-such-board/new": "Nothing is here",
    "/a/nonsense": "Nothing is here",
    "/c/nonsense": "Nothing is here",
    "/u/no_such_user": "Nothing is here",
    "/nowhere": "Nothing is here",
  };
  await openAs(page, ana, "/");
  for (const [path, title] of Object.entries(titles)) {
    await page.goto(path);
    await expect(page, path).toHaveTitle(`${title} · Madang`);
  }
});

test("an earlier day's hot articles have an address", async ({ page }) => {
  await page.goto("/");
  await expect(headlines(page).first()).toBeVisible();
  // The demo's articles begin five days ago.
  await field(page, "Day").selectOption({ index: 10 });
  await expect(page).toHaveURL(/\?date=\d{4}-\d\d-\d\d$/);
  await page.reload();
  await expect(page.getByText("Nothing on this day has had")).toBeVisible();
  await page.goBack();
  await expect(headlines(page).first()).toBeVisible();
});

test("Today asks for one day, and Recent for the site's current list", async ({ page }) => {
  await page.clock.setFixedTime("2031-05-01T12:00:00Z");
  const asked = recordRequests(page, "Hot");
  await page.goto("/");
  await expect(headlines(page).first()).toBeVisible();
  const delay = await delayAnswers(page, "Hot");
  await field(page, "Day").selectOption("Today");
  await delay.answered;
  await expect(headlines(page), "the old rows under the new label").toHaveCount(0);
  await delay.release();
  expect(asked).toEqual([{ date: null }, { date: "2031-05-01" }]);
});
