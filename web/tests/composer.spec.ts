import { expect, test } from "./support/fixtures";
import { loseResponses } from "./support/network";
import { button, field, heading, headlines, link, openAs } from "./support/screen";
import { imageHost } from "./support/watch";

test("an article is previewed, outlives a reload as a draft, and is posted with its image", async ({ page, ana, board }) => {
  await page.route(`${imageHost}/*`, (route) => route.fulfill({ path: new URL("../app/icon.svg", import.meta.url).pathname }));
  await openAs(page, ana, `/b/${board.slug}`);
  await expect(page.getByText("Nothing has been posted yet.")).toBeVisible();
  await link(page, "Write").click();
  await field(page, "Title (optional)").fill("First frost");
  await field(page, "Text").fill("Cover the **beans**.");
  await field(page, "Images (optional)").fill(`${imageHost}/frost.svg A white leaf`);
  await button(page, "Preview").click();
  await expect(page.getByRole("region", { name: "Preview" }).locator("strong")).toHaveText("beans");

  await page.reload();
  await expect(field(page, "Text")).toHaveValue("Cover the **beans**.");
  await button(page, "Post").click();
  await expect(heading(page, "First frost")).toBeVisible();
  await expect(page.getByRole("article").locator("strong")).toHaveText("beans");
  await expect(page.getByAltText("A white leaf")).not.toHaveJSProperty("naturalWidth", 0);

  await link(page, board.slug).click();
  await expect(headlines(page)).toHaveText(["First frost"]);
  await link(page, "Write").click();
  await expect(field(page, "Text")).toHaveValue("");
});

test("a retry after a lost response posts once, even across a reload", async ({ page, ana, board }) => {
  const restore = await loseResponses(page, "CreateArticle");
  await openAs(page, ana, `/b/${board.slug}/new`);
  await field(page, "Text").fill("Only once");
  await button(page, "Post").click();
  await expect(page.getByRole("alert")).toContainText("could not be reached");

  restore();
  await page.reload();
  await button(page, "Post").click();
  await link(page, board.slug).click();
  await expect(headlines(page)).toHaveText(["Only once"]);
});

test("a text that was changed after a lost response is not posted without a warning", async ({ page, ana, board }) => {
  const restore = await loseResponses(page, "CreateArticle");
  await openAs(page, ana, `/b/${board.slug}/new`);
  await field(page, "Text").fill("First thoughts");
  await button(page, "Post").click();
  await expect(page.getByRole("alert")).toBeVisible();

  restore();
  await field(page, "Text").fill("Second thoughts");
  await button(page, "Post").click();
  await expect(page.getByRole("alert")).toContainText("An earlier try did go through");
  await button(page, "Post").click();
  await link(page, board.slug).click();
  await expect(headlines(page)).toHaveText(["Second thoughts", "First thoughts"]);
});

test("an edit conflict shows both texts and loses neither", async ({ page, ana, article }) => {
  await openAs(page, ana, `/a/${article}`);
  await link(page, "Edit").click();
  await field(page, "Text").fill("Typed here.");
  await ana.editArticle(article, "Saved elsewhere.");
  await button(page, "Save").click();
  await expect(field(page, "The saved text")).toHaveValue(/Saved elsewhere\./);
  await expect(field(page, "Text")).toHaveValue("Typed here.");

  // After a reload the other text is out of sight, so it must not be saved over.
  await page.reload();
  await button(page, "Save").click();
  await expect(field(page, "The saved text")).toHaveValue(/Saved elsewhere\./);
  await expect(field(page, "Text")).toHaveValue("Typed here.");

  await field(page, "Text").fill("Typed here. Saved elsewhere.");
  await button(page, "Replace the saved text").click();
  await expect(page.getByRole("article")).toContainText("Typed here. Saved elsewhere.");
  await expect(page.getByRole("article")).toContainText("edited");
});

test("an edit whose response was lost does not conflict with itself", async ({ page, ana, article }) => {
  const restore = await loseResponses(page, "UpdateArticle");
  await openAs(page, ana, `/a/${article}/edit`);
  await field(page, "Text").fill("Better text.");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("could not be reached");

  restore();
  await button(page, "Save").click();
  await expect(page.getByRole("article")).toContainText("Better text.");
});

test("the edit page refuses all but the author, even an admin", async ({ page, admin, article }) => {
  await openAs(page, admin, `/a/${article}/edit`);
  await expect(page.getByRole("alert")).toHaveText("You may not do that.");
  await expect(field(page, "Text")).toHaveCount(0);
});
