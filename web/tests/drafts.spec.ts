import { expect, test } from "./support/fixtures";
import { delayAnswers, failRequests, loseResponses, recordRequests } from "./support/network";
import { agree, alert, button, choose, comment, comments, field, heading, link, main, openAs, openTab, side, toast } from "./support/screen";

test("two tabs keep their own edits, and neither key nor button saves over what is unread or untouched", async ({ page, ana, board, article }) => {
  await openAs(page, ana, `/a/${article}/edit`);
  await field(page, "Text").fill("From the first tab.");
  const tab = await openTab(page, `/a/${article}/edit`);
  await field(tab, "Text").fill("From the second tab.");
  await field(tab, "Title (optional)").fill("Retitled");
  await button(tab, "Save").click();
  await expect(heading(tab, "Retitled")).toBeVisible();

  await field(page, "Text").press("Control+Enter");
  await expect(field(page, "The saved text")).toContainText("From the second tab.");
  await field(page, "Text").press("Control+Enter");
  // A send would keep the box read-only until it had ended.
  await expect(field(page, "Text")).toBeEditable();
  expect(await ana.articlesOn(board)).toMatchObject([{ body: "From the second tab." }]);
  await page.reload();
  await expect(field(page, "Text")).toHaveValue("From the first tab.");
  await expect(field(page, "The saved text")).toContainText("From the second tab.");
  await button(page, "Replace the saved text").click();
  await expect(page).toHaveURL(`/a/${article}`);
  expect(await ana.articlesOn(board)).toMatchObject([{ title: "Retitled", body: "From the first tab.", version: 3 }]);
  await expect(link(side(page), "Drafts")).toBeVisible();
});

test("two tabs post two articles, and one draft shown in both is posted once", async ({ page, ana, board }) => {
  const path = `/b/${board.slug}/new`;
  await openAs(page, ana, path);
  await field(page, "Text").fill("One");
  const tab = await openTab(page, path);
  await field(tab, "Text").fill("Two");
  await expect(link(side(tab), "Drafts 2")).toBeVisible();
  await button(tab, "Post").click();
  await expect(tab.getByRole("article")).toContainText("Two");

  await tab.goto(path);
  await expect(field(tab, "Text")).toHaveValue("One");
  await button(tab, "Post").click();
  await expect(field(page, "Text")).toHaveValue("");
  expect(await ana.articlesOn(board)).toMatchObject([{ body: "One" }, { body: "Two" }]);
});

test("an edit of another field is no conflict, and no change is no edit", async ({ page, ana, board, article }) => {
  const updates = recordRequests(page, "UpdateArticle");
  await openAs(page, ana, `/a/${article}/edit`);
  await button(page, "Save").click();
  await expect(heading(page, "Tomatoes")).toBeVisible();
  expect(updates).toEqual([]);

  await choose(page.getByRole("article"), "Edit");
  await field(page, "Text").fill("New text.");
  await ana.retitle(article, "Peppers");
  await button(page, "Save").click();
  await expect(heading(page, "Peppers")).toBeVisible();
  expect(await ana.articlesOn(board)).toMatchObject([{ title: "Peppers", body: "New text." }]);
});

test("an edit outlives a failed read, announces itself, and is discarded only when its writer agrees", async ({ page, ana, article }) => {
  await openAs(page, ana, `/a/${article}/edit`);
  await field(page, "Text").fill("Hard-won words.");
  await ana.editArticle(article, "Elsewhere.");
  const restore = await failRequests(page, "SourceOfArticle");
  await button(page, "Save").click();
  await expect(alert(page)).toContainText("could not be reached");
  await expect(field(page, "Text")).toHaveValue("Hard-won words.");
  await page.reload();
  await expect(main(page)).toContainText("Hard-won words.");
  restore();

  await page.goto(`/a/${article}`);
  await expect(page.getByText("You have an unsaved edit")).toBeVisible();
  await link(page, "Continue").click();
  await expect(page.getByText("This is your unsent draft.")).toBeVisible();
  await button(page, "Cancel").click();
  await agree(page, "Keep it");
  await expect(field(page, "Text")).toHaveValue("Hard-won words.");
  await button(page, "Cancel").click();
  await agree(page, "Discard");
  await expect(page.getByRole("article")).toContainText("Elsewhere.");
  await expect(page.getByText("You have an unsaved edit")).toBeHidden();
});

test("a box stays in mid-sentence when its parent or its article is deleted, and after a reload", async ({ page, ana, ben, article }) => {
  const parent = await ana.comment(article, "Any tips?");
  await openAs(page, ben, `/a/${article}`);
  await field(page, "Your comment").fill("A comment");
  await button(page, "Reply").click();
  await page.keyboard.type("Water");
  await page.reload();
  await field(comment(page, "Any tips?"), "Your reply").press("End");
  await ana.deleteComment(parent);
  await expect(button(page, "Post as a comment")).toBeVisible();
  await page.keyboard.type(" them");

  await ana.deleteArticle(article);
  await expect(heading(page, "Nothing is here")).toBeVisible();
  await page.keyboard.type(" daily");
  for (const step of [() => Promise.resolve(), () => page.reload()]) {
    await step();
    await expect(field(page, "Your reply")).toHaveValue("Water them daily");
    await expect(field(page, "Your comment")).toHaveValue("A comment");
  }
});

test("after a lost answer, a retry posts once, even across a reload and with a changed text", async ({ page, ana, board }) => {
  const restore = await loseResponses(page, "CreateArticle");
  await openAs(page, ana, `/b/${board.slug}/new`);
  for (const text of ["First thoughts", "Second thoughts"]) {
    await field(page, "Text").fill(text);
    await button(page, "Post").click();
    await expect(alert(page)).toContainText("may or may not have gone through");
    await page.reload();
    await expect(page.getByText("This was sent before")).toBeVisible();
  }
  restore();
  await field(page, "Text").fill("Third thoughts");
  await button(page, "Post").click();
  await expect(page.getByRole("article")).toContainText("Third thoughts");
  expect(await ana.articlesOn(board)).toMatchObject([{ body: "Third thoughts" }]);
});

test("a changed draft does not replace an edit of its lost post", async ({ page, ana, article }) => {
  const restore = await loseResponses(page, "CreateComment");
  await openAs(page, ana, `/a/${article}`);
  await field(page, "Your comment").fill("First");
  await button(page, "Comment").click();
  await expect(alert(page)).toBeVisible();
  restore();
  for (const { id } of await ana.commentsOn(article)) await ana.editComment(id, "Edited elsewhere");
  await field(page, "Your comment").fill("Second");
  await button(page, "Comment").click();
  await expect(alert(page)).toContainText("An earlier version of this was posted.");
  expect(await ana.commentsOn(article)).toMatchObject([{ body: "Edited elsewhere" }]);
});

test("a draft whose lost post was then deleted can be sent", async ({ page, ana, article }) => {
  const restore = await loseResponses(page, "CreateComment");
  await openAs(page, ana, `/a/${article}`);
  await field(page, "Your comment").fill("Once more");
  await button(page, "Comment").click();
  await expect(alert(page)).toBeVisible();
  restore();
  for (const { id } of await ana.commentsOn(article)) await ana.deleteComment(id);
  await button(page, "Comment").click();
  await expect(field(page, "Your comment")).toHaveValue("");
  expect(await ana.commentsOn(article)).toMatchObject([{ body: "Once more" }]);
});

test("an edit whose answer was lost does not conflict with itself", async ({ page, ana, article }) => {
  const restore = await loseResponses(page, "UpdateArticle");
  await openAs(page, ana, `/a/${article}/edit`);
  await field(page, "Text").fill("Better text.");
  await button(page, "Save").click();
  await expect(alert(page)).toBeVisible();
  restore();
  await field(page, "Text").fill("Best text.");
  await button(page, "Save").click();
  await expect(page.getByRole("article")).toContainText("Best text.");
});

test("a slow post leaves its writer where they have gone, and empties the box that they come back to", async ({ page, ana, board }) => {
  const delay = await delayAnswers(page, "CreateArticle");
  await openAs(page, ana, `/b/${board.slug}/new`);
  await field(page, "Text").fill("Slowly");
  await button(page, "Post").click();
  await delay.answered;
  await link(side(page), board.slug).click();
  await link(page, "Write").click();
  await expect(field(page, "Text")).not.toBeEditable();
  await delay.release();
  await expect(toast(page)).toContainText("Posted.");
  await expect(field(page, "Text")).toHaveValue("");
  await expect(page).toHaveURL(`/b/${board.slug}/new`);
});

test("Saved is not said of what was typed during the save", async ({ page, ana }) => {
  const delay = await delayAnswers(page, "UpdateProfile");
  await openAs(page, ana, "/settings");
  await field(page, "About you").fill("Beans");
  await button(page, "Save").click();
  await delay.answered;
  await field(page, "About you").fill("Beans and peas");
  await delay.release();
  await expect(button(page, "Save")).toHaveAttribute("aria-disabled", "false");
  await expect(page.getByText("Not saved yet")).toBeVisible();
  await expect(page.getByText("Saved.", { exact: true })).toBeHidden();
  await button(page, "Save").click();
  await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
  expect(await ana.profile()).toMatchObject({ bio: "Beans and peas" });
});

test("the drafts of the first release are listed, lead back to their editors, and are their own user's", async ({ page, ana, ben, board, article }) => {
  const parent = await ana.comment(article, "A question");
  await openAs(page, ben, "/drafts");
  const editors = { [`article:${board.id}`]: "Text", [`edit:${article}`]: "Text", [`reply:${parent}`]: "Your reply", [`comment:${article}`]: "Your comment", short: "What is on your mind?" };
  await page.evaluate(([user, ...names]) => {
    for (const name of names) {
      const draft = { title: "", body: `Left in ${name}`, images: "", version: name.startsWith("edit") ? 1 : 0, idempotencyKey: name };
      localStorage.setItem(`madang:draft:${user}:${name}`, JSON.stringify(draft));
    }
  }, [ana.id, ...Object.keys(editors)] as const);
  await page.reload();
  await expect(page.getByText("You have no drafts.")).toBeVisible();

  await openAs(page, ana, "/drafts");
  for (const [name, label] of Object.entries(editors)) {
    await link(side(page), "Drafts 5").click();
    await link(page.getByRole("article").filter({ hasText: name }), "Continue").click();
    await expect(field(page, label)).toHaveValue(`Left in ${name}`);
  }
  await page.goto(`/c/${parent}`);
  await button(comments(page), "Reply").click();
  await expect(link(side(page), "Drafts 4")).toBeVisible();
  expect(await ana.commentsOn(article)).toMatchObject([{ depth: 1 }, { depth: 2, body: `Left in reply:${parent}` }]);
});

test("a browser that cannot store a draft says so", async ({ page, ana, article }) => {
  await page.addInitScript(() => { Storage.prototype.setItem = () => { throw new DOMException("full", "QuotaExceededError"); }; });
  await openAs(page, ana, `/a/${article}`);
  await field(page, "Your comment").fill("Only in memory");
  await expect(alert(page)).toContainText("could not store your draft");
  await button(page, "Comment").click();
  await expect(comments(page)).toHaveText([/Only in memory/]);
});
