import { expect, test } from "./support/fixtures";
import { password, unique } from "./support/member";
import { failRequests, loseResponses } from "./support/network";
import { account, alert, button, chooseInAccount, field, heading, likeButton, link, openAs } from "./support/screen";

test("signing up refuses a taken handle, and then leaves the session where no script reads it", async ({ page, context }) => {
  await page.goto("/");
  await link(page, "Sign up").click();
  await field(page, "Handle").fill("admin");
  await field(page, "Password").fill("another password");
  await button(page, "Sign up").click();
  await expect(page.getByRole("alert")).toHaveText("That one is taken. Choose another.");

  const handle = unique("민들레");
  await field(page, "Handle").fill(handle);
  await button(page, "Sign up").click();
  await chooseInAccount(page, "Profile");
  await page.reload();
  await expect(heading(page, handle)).toBeVisible();
  await expect(account(page)).toContainText(`@${handle}`);
  expect(await context.cookies()).toMatchObject([{ httpOnly: true }]);
  expect(await page.evaluate(() => Object.keys(localStorage).filter((key) => key !== "madang:features"))).toEqual([]);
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

  await chooseInAccount(page, "Sign out");
  await expect(link(page, "Sign in")).toBeVisible();
  await page.goto("/settings");
  await field(page, "Handle").fill(ana.handle);
  await field(page, "Password").fill("shut the gate");
  await button(page, "Sign in").click();
  await expect(page).toHaveURL("/settings");
  await chooseInAccount(page, "Profile");
  await expect(heading(page, "Ana of plot 9")).toBeVisible();
  await expect(page.getByText("I grow beans.")).toBeVisible();
});

test("a sign-up whose answer is lost succeeds", async ({ page }) => {
  await loseResponses(page, "SignUp");
  const handle = unique("lost");
  await page.goto("/sign-up");
  await field(page, "Handle").fill(handle);
  await field(page, "Password").fill(password);
  const restore = await failRequests(page, "SignIn");
  await button(page, "Sign up").click();
  await expect(alert(page)).toContainText("may or may not have gone through");
  restore();
  await button(page, "Sign up").click();
  await expect(account(page)).toContainText(handle);
});

test("a password change whose answer is lost does not blame its retry", async ({ page, ana }) => {
  const restore = await loseResponses(page, "ChangePassword");
  await openAs(page, ana, "/settings");
  await field(page, "Current password").fill(password);
  await field(page, "New password").fill("shut the gate");
  await button(page, "Change password").click();
  await expect(alert(page)).toContainText("may or may not have gone through");
  restore();
  await button(page, "Change password").click();
  await expect(page.getByText("The password is changed")).toBeVisible();
});

test("a password can be revealed", async ({ page }) => {
  await page.goto("/sign-in");
  await expect(field(page, "Password")).toHaveAttribute("type", "password");
  await button(page, "Show the password").click();
  await expect(field(page, "Password")).toHaveAttribute("type", "text");
});
