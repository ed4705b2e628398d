import { expect, test } from "./support/fixtures";
import { password, unique } from "./support/member";
import { button, field, heading, likeButton, link, openAs } from "./support/screen";

test("signing up refuses a taken handle, and then leaves the session where no script reads it", async ({ page, context }) => {
  await page.goto("/");
  await link(page, "Sign up").click();
  await field(page, "Handle").fill("admin");
  await field(page, "Password").fill(password);
  await button(page, "Sign up").click();
  await expect(page.getByRole("alert")).toHaveText("That handle is taken.");

  const handle = unique("민들레");
  await field(page, "Handle").fill(handle);
  await button(page, "Sign up").click();
  await link(page, "Profile").click();
  await page.reload();
  await expect(heading(page, handle)).toBeVisible();
  await expect(link(page, "Settings")).toBeVisible();
  expect(await context.cookies()).toMatchObject([{ httpOnly: true }]);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test("a guest who likes is asked to sign in, and comes back to the article", async ({ page, ana, article }) => {
  await page.goto(`/a/${article}`);
  await likeButton(page).click();
  await field(page, "Handle").fill(ana.handle);
  await field(page, "Password").fill("not the password");
  await button(page, "Sign in").click();
  await expect(page.getByRole("alert")).toHaveText("The handle or the password is wrong.");

  await field(page, "Password").fill(password);
  await button(page, "Sign in").click();
  await expect(page).toHaveURL(`/a/${article}`);
  await expect(field(page, "Your comment")).toBeVisible();
});

test("signing in never leads to another site", async ({ page, ana }) => {
  await openAs(page, ana, "/sign-in?next=//elsewhere.example");
  await expect(page).toHaveURL("/");
});

test("settings change the profile and the password, and sign out", async ({ page, ana }) => {
  await openAs(page, ana, "/settings");
  await field(page, "Display name").fill("Ana of plot 9");
  await field(page, "About you").fill("I grow beans.");
  await button(page, "Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();

  await field(page, "Current password").fill(password);
  await field(page, "New password").fill("shut the gate");
  await button(page, "Change password").click();
  await expect(page.getByText("The password is changed")).toBeVisible();

  await button(page, "Sign out").click();
  await expect(link(page, "Sign in")).toBeVisible();
  await page.goto("/settings");
  await field(page, "Handle").fill(ana.handle);
  await field(page, "Password").fill("shut the gate");
  await button(page, "Sign in").click();
  await expect(page).toHaveURL("/settings");
  await link(page, "Profile").click();
  await expect(heading(page, "Ana of plot 9")).toBeVisible();
  await expect(page.getByText("I grow beans.")).toBeVisible();
});

test("someone whose session has ended signs in again with the draft kept", async ({ page, ana, article }) => {
  await openAs(page, ana, `/a/${article}`);
  await field(page, "Your comment").fill("Nearly lost");
  await ana.signOut();
  await button(page, "Comment").click();
  await expect(page.getByRole("alert").filter({ hasText: "Your session has ended." })).toBeVisible();

  await link(page.getByRole("alert"), "Sign in").click();
  await field(page, "Handle").fill(ana.handle);
  await field(page, "Password").fill(password);
  await button(page, "Sign in").click();
  await expect(field(page, "Your comment")).toHaveValue("Nearly lost");
});
