import { expect, test } from "./support/fixtures";
import { chooseInAccount, comments, heading, headlines, openAs } from "./support/screen";

const markup = "<img src=x><i>hi</i>";

test("users' text stays text", async ({ page, admin, ana }) => {
  const board = await admin.createBoard({ name: markup, description: markup });
  await ana.updateProfile({ displayName: markup, bio: markup });
  const article = await ana.post(board, markup, `${markup} [press](javascript:void(0))`);
  await ana.comment(article, markup);
  await expect.poll(() => ana.timeline()).toHaveLength(1);
  const injected = page.locator("main img, main i, a[href^='javascript']");

  await openAs(page, ana, `/b/${board.slug}`);
  await expect(heading(page, markup)).toBeVisible();
  await expect(headlines(page)).toHaveText([markup]);
  await expect(injected).toHaveCount(0);

  await headlines(page).click();
  await expect(page.getByRole("article").locator(".markdown")).toContainText(markup);
  await expect(comments(page).locator(".markdown")).toHaveText(markup);
  await expect(page).toHaveTitle(`${markup} · Madang`);
  await expect(injected).toHaveCount(0);

  await chooseInAccount(page, "Profile");
  await expect(page.locator(".bio")).toHaveText(markup);
  await expect(page.locator(".card .markdown")).toContainText(markup);
  await expect(injected).toHaveCount(0);
});

test("the policy stops an inline script, and these tests notice when it does", async ({ page, faults }) => {
  await page.goto("/sign-in");
  await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement("script"), { textContent: "document.body.id = 'ran'" }));
  });
  await expect.poll(() => faults).toEqual([expect.stringContaining("script-src")]);
  await expect(page.locator("#ran")).toHaveCount(0);
  faults.length = 0;
});
