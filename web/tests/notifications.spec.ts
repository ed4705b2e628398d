import { expect, test } from "./support/fixtures";
import { ban, hide } from "./support/moderation";
import { refuseSubscription, takeDown } from "./support/network";
import { bell, notifications, untilUnread } from "./support/people";
import { alert, button, comment, field, heading, link, main, openAs } from "./support/screen";

test("a reply reaches the bell and the tab's title, and its row lands on the reply", async ({ page, ana, ben, article }) => {
  const question = await ana.comment(article, "Are they ripe?");
  await openAs(page, ana, "/rules");
  await expect(bell(page)).toHaveAccessibleName("Notifications");
  const reply = await ben.comment(article, "Not **yet**", question);
  await expect(bell(page)).toHaveAccessibleName("Notifications: 1 unread");
  await expect(page).toHaveTitle("(1) Rules · Madang");

  await bell(page).click();
  await expect(notifications(page)).toHaveText([new RegExp(`Unread: @${ben.handle} replied to your commentNot yet\\s*Tomatoes`)]);
  await notifications(page).click();
  await expect(page).toHaveURL(new RegExp(`/a/${article}.*#${reply}$`));
  await expect(comment(page, "Not yet")).toBeFocused();
  await expect(page).toHaveTitle("Tomatoes · Madang");
  await page.goBack();
  await expect(notifications(page)).not.toContainText("Unread");
});

test("an open list takes in each kind, with all likes in one row, and is marked read at once", async ({ page, admin, ana, ben, board, article }) => {
  await openAs(page, ana, "/notifications");
  await expect(page.getByText("Nothing yet.")).toBeVisible();
  await admin.like(article);
  await ben.like(article);
  await ben.follow(ana);
  await ben.comment(article, "Lovely");
  const mention = await ben.post(board, "Seeds", `Ask @${ana.handle} for some.`);
  const row = (text: string): ReturnType<typeof notifications> => notifications(page).filter({ hasText: text });
  await expect(bell(page)).toHaveText("4");
  await expect(notifications(page)).toHaveCount(4);
  await expect(row("commented on your article")).toContainText("Lovely");
  await expect(row("mentioned you").getByRole("link")).toHaveAttribute("href", `/a/${mention}`);
  await expect(row("followed you").getByRole("link")).toHaveAttribute("href", `/u/${ben.handle}`);
  await expect(async () => {
    await link(page, "Unread").click();
    await expect(row("and 1 other liked your article")).toBeVisible({ timeout: 2000 });
  }).toPass();

  await button(page, "Mark all as read").click();
  await expect(page.getByText("You have read everything.")).toBeVisible();
  await expect(bell(page)).toHaveText("");
  await untilUnread(ana, 0);
});

test("a hide and a ban are told with their reasons, and no name", async ({ page, admin, ana, article }) => {
  await hide(admin, [article], "Off topic");
  await untilUnread(ana, 1);
  await ban(admin, ana, { reason: "Cool down" });
  await untilUnread(ana, 2);
  await openAs(page, ana, "/notifications");
  await expect(notifications(page)).toHaveText([/Staff banned your accountReason: Cool down/, /Staff hid your postReason: Off topicTomatoes/]);
  await notifications(page).last().click();
  await expect(heading(page, "Tomatoes")).toBeVisible();
  await expect(bell(page)).toHaveText("1");
});

test("with notifications down only their own page says so", async ({ page, ana, article }) => {
  const tries = await refuseSubscription(page, "UnreadCount");
  await takeDown(page, ["notifications", "mailedNotifications"]);
  await openAs(page, ana, `/a/${article}`);
  await field(page, "Your comment").fill("Still here");
  await button(page, "Comment").click();
  await expect(comment(page, "Still here")).toBeVisible();
  await expect.poll(tries).toBeGreaterThan(1);
  await expect(page.getByText("Live updates have stopped.")).toBeHidden();
  await expect(alert(main(page))).toHaveCount(0);

  await bell(page).click();
  await expect(alert(main(page))).toContainText("unavailable right now");
  await page.goto("/settings/email");
  await expect(alert(page.getByRole("region", { name: "Notifications by mail" }))).toContainText("unavailable right now");
  await expect(field(page, "New email address")).toBeEditable();
});
