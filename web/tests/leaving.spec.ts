import { readFile } from "node:fs/promises";
import { expect, test } from "./support/fixtures";
import { ask, password } from "./support/member";
import { ban, dialog, openUntil } from "./support/moderation";
import { loseResponses } from "./support/network";
import { agree, alert, button, comments, field, heading, link, openAs } from "./support/screen";

test("a member's data downloads as a zip file", async ({ page, ana }) => {
  await openAs(page, ana, "/settings/data");
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Download my data").click()]);
  expect(download.suggestedFilename()).toMatch(/\.zip$/);
  expect(await readFile(await download.path(), "latin1")).toMatch(/^PK.*profile\.json/s);
});

test("a deleted account leaves its posts with no author, and nothing in the browser", async ({ page, context, ana, article }) => {
  await ana.comment(article, "My last words");
  await openAs(page, ana, `/a/${article}`);
  await field(page, "Your comment").fill("Never sent");
  await page.goto("/settings/data");
  await expect(page.getByText(`Nobody can have the handle @${ana.handle} again`)).toBeVisible();
  await button(page, "Delete my account").click();
  await field(page, "Password").fill(password);
  await agree(page, "Delete my account");
  await expect(alert(dialog(page))).toHaveText("Choose what happens to your posts.");
  await field(page, "Keep them, without my name").check();
  await agree(page, "Delete my account");
  await expect(heading(page, "Your account is deleted")).toBeVisible();
  expect(await context.cookies()).toEqual([]);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Never sent");

  await openUntil(page, `/a/${article}`, page.getByText("Deleted account").nth(1));
  await expect(page.getByRole("article").locator(".name")).toHaveText("Deleted account");
  await expect(comments(page)).toHaveText([/Deleted account.*My last words/]);
});

test("a banned member can leave with their posts, though the answer is lost", async ({ page, admin, ana, article }) => {
  await ban(admin, ana, {});
  await loseResponses(page, "DeleteAccount");
  await openAs(page, ana, "/settings/data");
  await button(page, "Delete my account").click();
  await field(page, "Delete them").check();
  await field(page, "Password").fill(password);
  await agree(page, "Delete my account");
  await expect(heading(page, "Your account is deleted")).toBeVisible();
  await expect.poll(() => ask(admin.token, "query($id: ID!) { it: article(id: $id) { id } }", { id: article })).toBeNull();
});
