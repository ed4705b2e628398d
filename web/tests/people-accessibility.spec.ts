import { expectAccessible, looks } from "./support/accessible";
import { expect, test } from "./support/fixtures";
import { password } from "./support/member";
import { block, giveAddress, notifications, suggestions, untilUnread } from "./support/people";
import { agree, button, field, link, openAs } from "./support/screen";

for (const [colorScheme, viewport] of looks) {
  test.describe(`${colorScheme}, ${String(viewport.width)} px wide`, () => {
    test.use({ colorScheme, viewport });

    test("notifications, a folded post and suggestions have no axe finding, overflow, or small target", async ({ page, admin, ana, ben, article }) => {
      await admin.comment(article, "W".repeat(200));
      await admin.like(article);
      await block(ana, ben);
      await ben.comment(article, "Folded");
      await untilUnread(ana, 2);
      await openAs(page, ana, "/notifications");
      await expect(notifications(page)).toHaveCount(2);
      await expectAccessible(page);
      await notifications(page).first().click();
      await expect(button(page, "Show")).toBeVisible();
      await field(page, "Your comment").pressSequentially("Thanks @");
      await expect(suggestions(page)).toHaveCount(1);
      await expectAccessible(page);
    });

    test("the account's screens have no axe finding, overflow, or small target", async ({ page, ana, ben }) => {
      await giveAddress(ana);
      await block(ana, ben);
      await openAs(page, ana, "/reset");
      await expectAccessible(page);
      await page.goto("/settings/sessions");
      await button(page, "New token").click();
      await field(page, "Name").fill("W".repeat(100));
      await field(page, "Password").fill(password);
      await agree(page, "Create token");
      await expect(field(page, "Token")).toBeVisible();
      await expectAccessible(page);
      await agree(page, "Close");
      await expectAccessible(page);
      for (const [tab, control] of [["Email", "Save"], ["Blocked", "Unblock"], ["Your data", "Delete my account"]] as const) {
        await link(page, tab).click();
        await expect(button(page, control)).toBeVisible();
        await expectAccessible(page);
      }
    });
  });
}
