import { expect, test } from "./support/fixtures";
import { failRequests } from "./support/network";
import { account, alert, button, chooseInAccount, comments, field, likeButton, link, main, openAs, openTab, returnTo, signIn } from "./support/screen";

test("a ban reaches an open tab with its reason, and so does its lifting", async ({ page, admin, ana, article }) => {
  await page.clock.install();
  await openAs(page, ana, `/a/${article}`);
  await field(page, "Your comment").fill("Sorry");
  await admin.setBanned(ana, true);
  await field(page, "Your comment").press("Control+Enter");
  await expect(page.getByText("Your account is banned. You can read")).toBeVisible();
  await expect(alert(page)).toHaveText("Your account is banned, so you cannot do this.");
  for (const offer of [likeButton(page), button(page, "More actions"), button(page, "Comment"), link(page, "New article")]) await expect(offer).toHaveCount(0);

  await admin.setBanned(ana, false);
  await expect(async () => {
    await page.clock.fastForward("00:20");
    await expect(button(page, "Comment")).toBeVisible({ timeout: 1000 });
  }).toPass();
  await expect(field(page, "Your comment")).toHaveValue("Sorry");
  await expect(alert(page)).toHaveCount(0);
});

test("a sign-out and a sign-in reach the other tab", async ({ page, ana, ben, article }) => {
  await openAs(page, ana, `/a/${article}`);
  await field(page, "Your comment").fill("Private");
  const tab = await openTab(page, `/a/${article}`);
  await chooseInAccount(tab, "Sign out");
  await expect(link(page, "Sign in to comment")).toBeVisible();
  await link(tab, "Sign in").click();
  await signIn(tab, ben.handle);
  await expect(account(page)).toContainText(ben.handle);
  await expect(field(page, "Your comment")).toHaveValue("");
});

test("a tab never posts as whoever has signed in since", async ({ page, ana, ben, article }) => {
  await openAs(page, ana, `/a/${article}`);
  await field(page, "Your comment").fill("From Ana");
  const restore = await failRequests(page, "Session");
  await page.request.post("/session", { data: { token: ben.token } });
  await button(page, "Comment").focus();
  restore();
  await page.keyboard.press("Enter");
  await expect(account(page)).toContainText(ben.handle);
  await openAs(page, ana, `/a/${article}`);
  await expect(field(page, "Your comment")).toHaveValue("From Ana");
  await expect(comments(page)).toHaveCount(0);
  expect(await ana.commentsOn(article)).toEqual([]);
});

test("a bio stays when its session ends, and is there after signing in", async ({ page, ana }) => {
  await openAs(page, ana, "/settings");
  await field(page, "About you").fill("Nearly lost");
  await ana.signOut();
  await button(page, "Save").click();
  await expect(page.getByText("You are no longer signed in.")).toBeVisible();
  await expect(field(page, "About you")).toHaveValue("Nearly lost");
  await link(main(page), "Sign in").last().click();
  await signIn(page, ana.handle);
  await expect(field(page, "About you")).toHaveValue("Nearly lost");
});

test("a failed session request is not a sign-out", async ({ page, ana }) => {
  const restore = await failRequests(page, "Session");
  await openAs(page, ana, "/settings");
  await expect(alert(page)).toHaveText("We could not check whether you are signed in.");
  await expect(link(page, "Sign in")).toHaveCount(0);
  await expect(page).toHaveURL("/settings");
  restore();
  await returnTo(page);
  await expect(field(page, "Display name")).toHaveValue(ana.handle);
});

test("a cookie that is not kept is explained, and signing in returns to the whole address", async ({ page, ana }) => {
  const address = `/?date=${new Date().toISOString().slice(0, 10)}#part`;
  await page.route("/session", (route) => route.fulfill({ status: 204 }), { times: 1 });
  await page.goto(address);
  await link(page, "Sign in").click();
  await signIn(page, ana.handle);
  await expect(alert(page)).toContainText("Allow cookies for this site");
  await button(page, "Sign in").click();
  await expect(page).toHaveURL(address);
});
