import { expect, test } from "./support/fixtures";
import { ask, password } from "./support/member";
import { dialog, moderate } from "./support/moderation";
import { intercept } from "./support/network";
import { addressOf, giveAddress, holderOf, mailedLink } from "./support/people";
import { account, agree, alert, button, field, link, main, openAs, returnTo, toast } from "./support/screen";
import { mailsTo } from "./support/smtp";

test("an address is added, confirmed in another browser, and removed", async ({ page, otherPage, ana }) => {
  await openAs(page, ana, "/settings");
  await link(page, "Email").click();
  await field(page, "New email address").fill("nonsense");
  await field(page, "Password").fill(password);
  await button(page, "Send a confirmation link").click();
  await expect(field(page, "New email address")).toHaveAccessibleDescription(/such as name@example.com/);
  await field(page, "New email address").fill(addressOf(ana));
  await button(page, "Send a confirmation link").click();
  await expect(page.getByText(`Check the mail of ${addressOf(ana)}.`)).toBeVisible();

  await otherPage.goto(await mailedLink(addressOf(ana), "confirm"));
  await expect(link(otherPage, "Sign in"), "the token stays out of the query").toHaveAttribute("href", "/sign-in");
  await button(otherPage, "Confirm").click();
  await expect(otherPage.getByText(`The address is confirmed for @${ana.handle}.`)).toBeVisible();
  await otherPage.reload();
  await button(otherPage, "Confirm").click();
  await expect(alert(main(otherPage))).toContainText("This link has been used");

  await returnTo(page);
  await expect(page.getByText(`Your address is ${addressOf(ana)}`)).toBeVisible();
  await button(page, "Remove the address").click();
  await field(dialog(page), "Password").fill(password);
  await agree(page, "Remove the address");
  await expect(page.getByText("You have no confirmed address")).toBeVisible();
});

test("mail choices are kept, and mail is in the language chosen in the app", async ({ page, ana }) => {
  await openAs(page, ana, "/settings/email");
  await field(page, "Someone mentions me").check();
  await button(page, "Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(await ask(ana.token, "{ it: viewer { mailedNotifications } }", {})).toEqual({ mailedNotifications: ["MENTION"] });
  await page.reload();
  await expect(page.getByRole("checkbox", { checked: true })).toHaveAccessibleName("Someone mentions me");

  await button(page, "한국어").click();
  await field(page, "새 이메일 주소").fill(addressOf(ana));
  await field(page, "비밀번호").fill(password);
  await button(page, "인증 메일 보내기").click();
  await expect.poll(() => mailsTo(addressOf(ana)).join()).toContain("주소");
});

test("a forgotten password is reset by a mailed link, which works once", async ({ page, ana }) => {
  await giveAddress(ana);
  await page.goto("/sign-in");
  await link(page, "Forgot your password?").click();
  await field(page, "Email address").fill(addressOf(ana));
  await button(page, "Send the link").click();
  await expect(page.getByText("a link is on its way")).toBeVisible();

  const path = await mailedLink(addressOf(ana), "reset");
  await page.goto(path);
  await field(page, "New password").fill("short");
  await button(page, "Set the password").click();
  await expect(field(page, "New password")).toHaveAccessibleDescription("Use at least 8 characters.");
  await field(page, "New password").fill("shut the gate");
  await button(page, "Set the password").click();
  await expect(toast(page)).toContainText("Your password is changed");
  await expect(account(page)).toHaveAccessibleName(`Account of @${ana.handle}`);
  await expect(page).toHaveURL("/");
  await expect.poll(() => holderOf(ana.token)).toBeUndefined();

  await page.goto(path);
  await field(page, "New password").fill("open it again");
  await button(page, "Set the password").click();
  await expect(alert(main(page))).toContainText("This link has been used");
  await expect(link(page, "Get a new link")).toBeFocused();
});

test("a site that sends no mail offers nothing that needs it, and an admin makes the reset link", async ({ page, otherPage, admin, ana }) => {
  await intercept(page, "Session", async (route) => {
    await route.fulfill({ contentType: "application/json", body: (await (await route.fetch()).text()).replace('"sendsMail":true', '"sendsMail":false') });
  });
  await page.goto("/reset");
  await expect(page.getByText("Ask an admin to make a reset link")).toBeVisible();
  await expect(main(page).getByRole("textbox")).toHaveCount(0);

  await openAs(otherPage, admin, `/u/${ana.handle}`);
  await moderate(otherPage, ana, "Make a reset link");
  await agree(otherPage, "Make the link");
  await page.goto(await field(otherPage, "Reset link").inputValue());
  await field(page, "New password").fill(password);
  await button(page, "Set the password").click();
  await expect(account(page)).toHaveAccessibleName(`Account of @${ana.handle}`);

  await page.goto("/settings/email");
  await expect(page).toHaveURL("/settings");
  await expect(page.getByRole("navigation", { name: "Settings" }).getByRole("link")).toHaveText(["Profile", "Sessions", "Blocked", "Your data"]);
});
