import { expectAccessible, looks } from "./support/accessible";
import { expect } from "./support/fixtures";
import { password, unique } from "./support/member";
import { ban, dialog, entries, openWithSite, report, test, untilQueued } from "./support/moderation";
import { account, agree, button, field, heading, link, main, openAs } from "./support/screen";

test("an admin's settings name the site, set its language, and publish its rules", async ({ page, otherPage, admin, changeSite }) => {
  await changeSite({ privacyPolicy: null });
  await openAs(page, admin, "/");
  await link(page, "Site settings").click();
  await field(page, "Name").fill("Allotment");
  await field(page, "Description").fill("For those who dig.");
  await field(page, "Rules").fill("Be **kind**.");
  await button(page, "Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await expect(field(page, "Name")).toHaveValue("Allotment");
  await expect(link(page.getByRole("banner"), "Allotment")).toBeVisible();
  await link(page.getByRole("contentinfo"), "Rules").click();
  await expect(main(page).locator("strong")).toHaveText("kind");
  await link(page.getByRole("contentinfo"), "Privacy policy").click();
  await expect(page.getByText("This site has not published this yet.")).toBeVisible();

  await changeSite({ language: "ko-KR" });
  await openWithSite(otherPage, "/", { language: "ko-KR" });
  await expect(heading(otherPage, "전체 글")).toBeVisible();
  await expect(otherPage).toHaveTitle("Allotment");
  await expect(otherPage.getByText("For those who dig.")).toBeVisible();
  await button(otherPage, "English").click();
  await otherPage.reload();
  await expect(heading(otherPage, "All articles")).toBeVisible();
});

test("sign-up takes an invite's link and the answer, and says when it is closed", async ({ page, otherPage, admin, changeSite }) => {
  await changeSite({ signUp: "INVITE", signUpQuestion: "What is red?", signUpAnswers: ["tomato"] });
  await openAs(page, admin, "/staff/invites");
  await field(page, "Sign-ups").fill("37");
  await button(page, "Create invite").click();
  const address = await field(entries(page, "37 sign-ups left"), "Invite link").inputValue();

  await openWithSite(otherPage, address, { signUp: "INVITE" });
  await expect(link(main(otherPage), "Rules")).toHaveAttribute("href", "/rules");
  await expect(link(main(otherPage), "Privacy policy")).toHaveAttribute("href", "/privacy");
  await field(otherPage, "Password").fill(password);
  const code = await field(otherPage, "Invite code").inputValue();
  const right = { "Invite code": code, Handle: unique("guest"), "What is red?": "Tomato" };
  const fill = async (values: Record<string, string>): Promise<void> => {
    for (const [label, value] of Object.entries(values)) await field(otherPage, label).fill(value);
    await button(otherPage, "Sign up").click();
  };
  for (const [label, wrong, message] of [["Invite code", "nothing", /^This invite is unknown/], ["Handle", "moderator", /staff/], ["What is red?", "sky", /^That is not the answer/]] as const) {
    await fill({ ...right, [label]: wrong });
    await expect(field(otherPage, label)).toHaveAccessibleDescription(message);
  }
  await fill(right);
  await expect(account(otherPage)).toBeVisible();

  await page.reload();
  await button(entries(page, "36 sign-ups left"), "Revoke").click();
  await agree(page, "Revoke");
  await expect(entries(page, "36 sign-ups left")).toHaveCount(0);

  await changeSite({ signUp: "CLOSED" });
  await otherPage.context().clearCookies();
  await openWithSite(otherPage, "/sign-up", { signUp: "CLOSED" });
  await expect(otherPage.getByText("This site takes no new members just now.")).toBeVisible();
  await expect(field(otherPage, "Handle")).toHaveCount(0);
});

for (const [colorScheme, viewport] of looks) {
  test.describe(`${colorScheme}, ${String(viewport.width)} px wide`, () => {
    test.use({ colorScheme, viewport });

    test("no screen of the staff's has an axe finding, overflows, or has a small target", async ({ page, admin, ana, ben, article }) => {
      await ana.updateProfile({ displayName: "W".repeat(50) });
      const reply = await ana.comment(article, "A reply", await ben.comment(article, "A question"));
      await report(ben, reply, "ABUSE", "W".repeat(200));
      await ban(admin, ben, { reason: "W".repeat(200), hidePosts: false });
      await untilQueued(admin, [reply]);
      await openAs(page, admin, "/staff/queue");
      await entries(page, "A question").filter({ hasText: ana.handle }).getByRole("checkbox").check();
      await expectAccessible(page);
      await button(page.getByRole("group", { name: "1 chosen" }), "Ban the author").click();
      await expect(dialog(page)).toBeVisible();
      await expectAccessible(page);
      for (const path of [`/staff/members?handle=${ben.handle}`, `/staff/log?user=${ben.handle}`, "/staff/overview", "/staff/invites", "/admin/site"]) {
        await page.goto(path);
        await expectAccessible(page);
      }
    });
  });
}
