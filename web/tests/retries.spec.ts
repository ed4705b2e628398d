import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { unique } from "./support/member";
import { delayAnswers, failRequests, intercept, loseResponses } from "./support/network";
import { account, agree, alert, button, choose, comments, field, link, main, openAs, openTab, returnTo, side } from "./support/screen";

type Mishap = typeof loseResponses;

async function sendComment(page: Page, text: string): Promise<void> {
  await field(page, "Your comment").fill(text);
  await button(page, "Comment").click();
}

/** Sends a comment, of which the browser never learns whether the operation went through. */
async function sendInDoubt(page: Page, text: string, operation = "CreateComment", mishap: Mishap = loseResponses): Promise<void> {
  const restore = await mishap(page, operation);
  await sendComment(page, text);
  await expect(alert(page)).toContainText("may or may not have gone through");
  restore();
}

test("a changed draft is kept while its lost post cannot be read", async ({ page, ana, article }) => {
  await openAs(page, ana, `/a/${article}`);
  await sendInDoubt(page, "First");
  const restore = await intercept(page, "CreateComment", async (route) => {
    const answer = (await (await route.fetch()).json()) as { errors?: unknown };
    await route.fulfill({ json: answer.errors ? answer : { data: { createComment: { comment: null } } } });
  });
  await sendComment(page, "Second");
  await expect(alert(page)).toContainText("unavailable right now");
  await expect(field(page, "Your comment")).toHaveValue("Second");
  restore();
  await button(page, "Comment").click();
  await expect(field(page, "Your comment")).toHaveValue("");
  expect(await ana.commentsOn(article)).toMatchObject([{ body: "Second" }]);
});

for (const [fate, mishap, version] of [["never arrived", failRequests, 1], ["arrived unanswered", loseResponses, 2]] as const) {
  test(`after an amendment that ${fate}, a retry does not replace an edit made elsewhere`, async ({ page, ana, article }) => {
    await openAs(page, ana, `/a/${article}`);
    await sendInDoubt(page, "First");
    await sendInDoubt(page, "Second", "UpdateComment", mishap);
    for (const { id } of await ana.commentsOn(article)) await ana.editComment(id, "From the phone", version);
    await button(page, "Comment").click();
    await expect(alert(page)).toContainText("An earlier version of this was posted.");
    await expect(field(page, "Your comment")).toHaveValue("Second");
    expect(await ana.commentsOn(article)).toMatchObject([{ body: "From the phone" }]);
  });
}

test("a draft that returns to its first text takes back its own amendment", async ({ page, ana, article }) => {
  await openAs(page, ana, `/a/${article}`);
  await sendInDoubt(page, "First");
  await sendInDoubt(page, "Second", "UpdateComment");
  await sendComment(page, "First");
  await expect(field(page, "Your comment")).toHaveValue("");
  expect(await ana.commentsOn(article)).toMatchObject([{ body: "First" }]);
});

test("a retry after the server has forgotten its key asks first, and leads to the writer's posts", async ({ page, ana, article }) => {
  await openAs(page, ana, `/a/${article}`);
  await sendInDoubt(page, "Yesterday's", "CreateComment", failRequests);
  await page.clock.setSystemTime(Date.now() + 24 * 60 * 60_000);
  await page.reload();
  await expect(link(page, "See your posts")).toHaveAttribute("href", `/u/${ana.handle}/comments`);
  await button(page, "Comment").click();
  await agree(page, "Cancel");
  await expect(field(page, "Your comment")).toBeEditable();
  expect(await ana.commentsOn(article)).toEqual([]);
  await button(page, "Comment").click();
  await agree(page, "Send again");
  await expect(comments(page)).toHaveText([/Yesterday's/]);
});

test("a retry stops when someone else signs in between its steps", async ({ page, ana, ben, article }) => {
  await openAs(page, ana, `/a/${article}`);
  await sendInDoubt(page, "First");
  const delay = await delayAnswers(page, "CreateComment");
  await sendComment(page, "Second");
  await delay.answered;
  await page.request.post("/session", { data: { token: ben.token } });
  await returnTo(page);
  await expect(account(page)).toContainText(ben.handle);
  await delay.release();

  // Her box is read-only until the retry has ended.
  await sendComment(page, "From Ben");
  await expect(field(page, "Your comment")).toHaveValue("");
  await page.request.post("/session", { data: { token: ana.token } });
  await returnTo(page);
  await expect(field(page, "Your comment")).toHaveValue("Second");
  await expect(field(page, "Your comment")).toBeEditable();
  expect(await ana.commentsOn(article)).toMatchObject([{ body: "First" }, { body: "From Ben" }]);
});

test("a question that was put to one user is not left for the next", async ({ page, admin, ana, article }) => {
  await openAs(page, ana, `/a/${article}`);
  await choose(page.getByRole("article"), "Delete");
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.request.post("/session", { data: { token: admin.token } });
  await returnTo(page);
  await expect(account(page)).toContainText("admin");
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("a setting that is changed back after a lost answer is saved", async ({ page, ana }) => {
  await ana.updateProfile({ bio: "Beans" });
  const restore = await loseResponses(page, "UpdateProfile");
  await openAs(page, ana, "/settings");
  await field(page, "About you").fill("Peas");
  await button(page, "Save").click();
  await expect(alert(page)).toBeVisible();
  restore();
  await field(page, "About you").fill("Beans");
  await button(page, "Save").click();
  await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
  expect(await ana.profile()).toMatchObject({ bio: "Beans" });
});

test("a short post in doubt holds its own board, and not another draft's", async ({ page, ana }) => {
  await openAs(page, ana, "/home");
  await field(page, "What is on your mind?").fill("For the garden");
  const tab = await openTab(page, "/home");
  await field(tab, "What is on your mind?").fill("For everyone");
  await field(page, "Board").selectOption("garden");
  await failRequests(page, "CreateArticle");
  await button(page, "Post").click();
  await expect(alert(page)).toBeVisible();
  await expect(field(page, "Board")).toBeDisabled();

  // The tab hears of this draft after it has heard of the try.
  await page.goto("/b/garden/new");
  await field(page, "Text").fill("A third");
  await expect(link(side(tab), "Drafts 3")).toBeVisible();
  await expect(field(tab, "Board")).toHaveValue("general");
  await expect(field(tab, "Board")).toBeEnabled();
});

test("a text that storage had no room for outlives another tab's posting its start", async ({ page, ana, article }) => {
  await page.addInitScript(() => {
    const store = localStorage.setItem.bind(localStorage);
    Storage.prototype.setItem = function (this: Storage, key, value) {
      if (this !== localStorage || value.length > 2000) throw new DOMException("full", "QuotaExceededError");
      store(key, value);
    };
  });
  const long = "Hello".repeat(500);
  await openAs(page, ana, `/a/${article}`);
  for (const text of ["Hello", long]) await field(page, "Your comment").fill(text);
  const tab = await openTab(page, `/a/${article}`);
  await expect(field(tab, "Your comment")).toHaveValue("Hello");
  await button(tab, "Comment").click();
  await expect(comments(page)).toHaveCount(1);
  await expect(field(page, "Your comment")).toHaveValue(long);
  await button(page, "Comment").click();
  await expect(field(page, "Your comment")).toHaveValue("");
  expect(await ana.commentsOn(article)).toMatchObject([{ body: "Hello" }, { body: long }]);
  expect(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))), "free to leave").toBe(true);
});

test("a board whose answer is lost is created, and other settings for its address are not called saved", async ({ page, admin }) => {
  const slug = unique("a-");
  await openAs(page, admin, "/admin/boards");
  const creation = page.getByRole("region", { name: "New board" });
  const create = async (description: string): Promise<void> => {
    await field(creation, "Address").fill(slug);
    await field(creation, "Name").fill("Bulbs");
    await field(creation, "Description").fill(description);
    await button(creation, "Create board").click();
  };
  const restore = await loseResponses(page, "CreateBoard");
  await create("Tulips");
  await expect(creation.getByText("Saved.", { exact: true })).toBeVisible();
  await expect(main(page).getByText(`/b/${slug}`)).toBeVisible();
  restore();
  await create("Onions");
  await expect(alert(creation)).toHaveText("That one is taken. Choose another.");
});
