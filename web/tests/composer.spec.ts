import { expect, test } from "./support/fixtures";
import { recordRequests } from "./support/network";
import { button, field, heading, headlines, link, main, openAs } from "./support/screen";
import { imageHost } from "./support/watch";

const links = "Images on other sites (optional)";

test("an article is previewed, outlives a reload as a draft, and is posted with its image", async ({ page, ana, board }) => {
  await page.route(`${imageHost}/*`, (route) => route.fulfill({ path: new URL("../app/icon.svg", import.meta.url).pathname }));
  await openAs(page, ana, `/b/${board.slug}`);
  await expect(page.getByText("Nothing has been posted yet.")).toBeVisible();
  await link(page, "Write").click();
  await field(page, "Title (optional)").fill("First frost");
  await field(page, "Text").fill("Cover the **beans**.");
  await button(page, "Link an image").click();
  await expect(field(page, links)).toBeFocused();
  await field(page, links).fill(`${imageHost}/frost.svg A white leaf`);
  await page.getByRole("tab", { name: "Preview" }).click();
  await expect(heading(page.getByRole("tabpanel"), "First frost")).toBeVisible();
  await expect(page.getByRole("tabpanel").locator("strong")).toHaveText("beans");

  await page.reload();
  await expect(field(page, "Text")).toHaveValue("Cover the **beans**.");
  await button(page, "Post").click();
  await expect(heading(page, "First frost")).toBeVisible();
  await expect(page.getByRole("article").locator("strong")).toHaveText("beans");
  await expect(page.getByAltText("A white leaf")).not.toHaveJSProperty("naturalWidth", 0);

  await link(main(page), board.slug).click();
  await expect(headlines(page)).toHaveText(["First frost"]);
  await link(page, "Write").click();
  await expect(field(page, "Text")).toHaveValue("");
});

test("Enter in the title goes to the text, whose toolbar has shortcuts and undo", async ({ page, ana, board }) => {
  const sent = recordRequests(page, "CreateArticle");
  await openAs(page, ana, `/b/${board.slug}/new`);
  await field(page, "Text").fill("beans");
  await field(page, "Title (optional)").press("Enter");
  await expect(field(page, "Text")).toBeFocused();
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Control+b");
  await expect(field(page, "Text")).toHaveValue("**beans**");
  await page.keyboard.press("Control+z");
  await expect(field(page, "Text")).toHaveValue("beans");
  await button(page, "Quote").click();
  await expect(field(page, "Text")).toHaveValue("> beans");
  expect(sent).toEqual([]);
});

test("a refusal is a plain sentence beside its field, and a dead image says so", async ({ page, ana, board }) => {
  await page.route(`${imageHost}/*`, (route) => route.fulfill({ status: 404 }));
  await openAs(page, ana, `/b/${board.slug}/new`);
  await button(page, "Post").click();
  await expect(field(page, "Text")).toHaveAccessibleDescription("Write something first.");

  await field(page, "Text").fill(`![A leaf](${imageHost}/inline.png)`);
  await field(page, "Title (optional)").fill("x".repeat(201));
  await button(page, "Post").click();
  await expect(field(page, "Title (optional)")).toHaveAccessibleDescription("Shorten this to 200 characters or fewer.");
  await expect(field(page, "Title (optional)")).toBeFocused();

  await field(page, "Title (optional)").fill("Leaves");
  await button(page, "Link an image").click();
  await field(page, links).fill("leaf.png");
  await button(page, "Post").click();
  await expect(field(page, links)).toHaveAccessibleDescription("Begin each line with an address that starts with https://.");
  await field(page, links).fill(`${imageHost}/gone.png`);
  await expect(page.getByText(`This image could not be loaded: ${imageHost}/gone.png`)).toBeVisible();
  await button(page, "Post").click();
  await expect(page.getByRole("article").getByText("This image could not be loaded:")).toHaveCount(2);
});

test("the edit page refuses all but the author, even an admin", async ({ page, admin, article }) => {
  await openAs(page, admin, `/a/${article}/edit`);
  await expect(page.getByRole("alert")).toHaveText("Only its author can do that.");
  await expect(field(page, "Text")).toHaveCount(0);
});
