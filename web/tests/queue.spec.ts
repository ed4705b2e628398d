import { expect } from "./support/fixtures";
import { ask, Member, unique } from "./support/member";
import { ban, dialog, entries, holdToast, kindsDoneTo, moderate, queued, queueLink, report, stateOf, test, untilQueued } from "./support/moderation";
import { failRequests, intercept, loseResponses } from "./support/network";
import { agree, alert, button, cards, choose, comment, field, link, main, openAs, toast } from "./support/screen";

test("from a report to a purged spammer is three clicks at most, and the toast undoes it", async ({ page, otherPage, admin, ana, ben, board, article }) => {
  const spam = await ben.post(board, "Cheap pills");
  const reply = await ben.comment(article, "Pills, cheap", await ana.comment(article, "Who grows these?"));
  await openAs(otherPage, ana, `/a/${article}`);
  await choose(comment(otherPage, "Pills, cheap"), "Report");
  await field(otherPage, "Note (optional)").fill("An advertisement");
  await agree(otherPage, "Report");
  await expect(toast(otherPage)).toContainText("Staff will look at it.");
  await untilQueued(admin, [reply]);

  await openAs(page, admin, "/");
  await expect(queueLink(page)).toHaveText(`Queue ${String((await queued(admin)).length)}`);
  const entry = entries(page, ben.handle);
  await queueLink(page).click();
  for (const context of [board.slug, "Comment on Tomatoes", "Who grows these?", "Pills, cheap", `Spam@${ana.handle}`, "An advertisement"]) await expect(entry).toContainText(context);
  await button(entry, "Ban the author").click();
  await agree(page, "Ban");

  const told = await holdToast(page, `Banned @${ben.handle}, with everything hidden.`);
  await expect(entry).toHaveCount(0);
  await expect(comment(otherPage, "Pills, cheap")).toHaveCount(0);
  await expect.poll(() => stateOf(admin, spam)).toBe("HIDDEN");
  await expect.poll(() => ben.profile()).toMatchObject({ banned: true });

  await button(told, "Undo").click();
  await expect(entry).toContainText("An advertisement");
  await expect(comment(otherPage, "Pills, cheap")).toBeVisible();
  await expect.poll(() => stateOf(admin, spam)).toBe("LIVE");
  await expect.poll(() => ben.profile()).toMatchObject({ banned: false });
});

test("several rows of the queue are hidden at once, and the log undoes it", async ({ page, admin, ana, ben, board }) => {
  const ids = await ben.postMany(board, 3);
  for (const id of ids) await report(ana, id);
  await untilQueued(admin, ids);
  await openAs(page, admin, "/staff/queue");
  const rows = entries(page, ben.handle);
  await rows.nth(0).getByRole("checkbox").check();
  await rows.nth(2).getByRole("checkbox").check();
  await button(page.getByRole("group", { name: "2 chosen" }), "Hide").click();
  await field(page, "Reason (optional)").fill("Off topic");
  await agree(page, "Hide");
  await expect(rows).toHaveText([/Number 2/]);
  await expect(main(page)).toBeFocused();
  await button(rows, "Dismiss reports").click();
  await expect(rows).toHaveCount(0);
  expect(await Promise.all(ids.map((id) => stateOf(admin, id)))).toEqual(["HIDDEN", "LIVE", "HIDDEN"]);

  await page.goto(`/staff/log?user=${ben.handle}`);
  const hiding = entries(page, "Reason: Off topic");
  await expect(hiding).toContainText("Done by @admin");
  await button(hiding, "Undo").click();
  await expect(hiding).toContainText("Undone");
  await expect(button(hiding, "Undo")).toHaveCount(0);
  expect(await Promise.all(ids.map((id) => stateOf(admin, id)))).toEqual(["LIVE", "LIVE", "LIVE"]);
});

test("a held post is approved only as it was read, with its reports still open, and a deleted one's can be closed", async ({ page, admin, ana, ben, board, changeSite }) => {
  const word = unique("pills");
  await changeSite({ reviewWords: [word] });
  const [edited = "", deleted = ""] = await ben.postMany(board, 2);
  await report(ana, edited);
  await report(ana, deleted, "OTHER", word);
  await ben.editArticle(edited, `Buy ${word}`);
  await ben.deleteArticle(deleted);
  await untilQueued(admin, [edited, deleted]);
  await openAs(page, admin, "/staff/queue");

  const entry = entries(page, ben.handle);
  await button(entry, "Edit history").click();
  // The page must not learn of the next edit before Approve is pressed.
  const restoreQueue = await failRequests(page, "Queue");
  await expect(dialog(page).getByRole("listitem")).toHaveText([new RegExp(`Version 2.*Buy ${word}`, "s"), /Version 1.*Some text\./s]);
  await agree(page, "Close");

  await ask(ben.token, "mutation($id: ID!, $body: String!) { it: updateArticle(input: { id: $id, body: $body, expectedVersion: 2 }) { __typename } }", { id: edited, body: `More ${word}` });
  await button(entry, "Approve").click();
  await expect(toast(page)).toContainText("A post was edited after it was shown to you.");
  restoreQueue();
  await expect(entry).toContainText(`More ${word}`);
  await button(entry, "Approve").click();
  await expect(entry.getByText("Held")).toHaveCount(0);
  await expect(button(entry, "Dismiss reports")).toBeVisible();
  expect(await stateOf(admin, edited)).toBe("LIVE");

  const orphan = entries(page, "This post has been deleted.").filter({ hasText: word });
  await button(orphan, "Dismiss reports").click();
  await expect(orphan).toHaveCount(0);
});

test("the member list finds people, bans several, and the log undoes several", async ({ page, admin }) => {
  const prefix = unique("ring");
  const ring = [await Member.signUp(prefix), await Member.signUp(prefix)];
  const areBanned = (): Promise<boolean[]> => Promise.all(ring.map(async (member) => (await member.profile()).banned));
  await openAs(page, admin, "/staff/members");
  await field(page, "Handle begins with").fill(prefix);
  await button(page, "Search").click();
  await expect(entries(page)).toHaveCount(2);
  await field(page, "Choose all").check();
  await button(page, "Ban").click();
  await field(page, "Length").selectOption("3 days");
  await field(page, "Reason (optional)").fill(`One ${prefix}`);
  await agree(page, "Ban");
  await expect(entries(page)).toContainText([/The ban ends on .* Reason: One ring/, /The ban ends on .* Reason: One ring/]);
  await field(page, "Standing").selectOption("Not banned");
  await expect(page.getByText("No member matches.")).toBeVisible();

  await link(page, "Log").click();
  await expect(entries(page, prefix)).toHaveCount(2);
  for (const row of await entries(page, prefix).all()) await row.getByRole("checkbox").check();
  await button(page.getByRole("group", { name: "2 chosen" }), "Undo").click();
  await expect.poll(areBanned).toEqual([false, false]);
});

test("lifting a ban from a profile leaves what it hid", async ({ page, admin, ana, article }) => {
  await ban(admin, ana, { reason: "Spam", hidePosts: true });
  await openAs(page, admin, `/u/${ana.handle}`);
  await expect(page.locator(".profile")).toContainText("The ban has no end. Reason: Spam");
  await moderate(page, ana, "Lift the ban");
  await expect(toast(page)).toContainText("What was hidden stays hidden.");
  await expect(page.locator(".profile")).not.toContainText("Banned");
  await expect.poll(() => stateOf(admin, article)).toBe("HIDDEN");
});

test("long work shows its progress until it is finished", async ({ page, admin, ana }) => {
  // A real purge that is long enough to watch would take thousands of posts, so the answers are held at a stage.
  let stage = { finished: false, progress: 500 };
  for (const operation of ["BanUser", "ActionProgress"]) {
    await intercept(page, operation, async (route) => {
      const json: unknown = JSON.parse(await (await route.fetch()).text(), (key, value: unknown) => (key === "finished" || key === "progress" ? stage[key] : value));
      await route.fulfill({ json });
    });
  }
  await openAs(page, admin, `/u/${ana.handle}`);
  await moderate(page, ana, "Ban");
  await field(page, "Hide everything").check();
  await agree(page, "Ban");
  await expect(toast(page).getByRole("progressbar")).toHaveAccessibleName("At work: 500 posts and likes so far");
  stage = { finished: false, progress: 4500 };
  await expect(toast(page)).toContainText("4,500");
  stage = { finished: true, progress: 9000 };
  await expect(toast(page)).toContainText("The work is finished.");
  await expect(button(toast(page), "Undo")).toBeVisible();
});

test("a hide whose answer is lost is taken once, so one Undo takes it back", async ({ page, admin, ana, article }) => {
  await expect.poll(() => ana.timeline()).toHaveLength(1);
  await openAs(page, admin, `/u/${ana.handle}`);
  await loseResponses(page, "HidePosts");
  const restoreLog = await failRequests(page, "RecentActions");
  await choose(cards(page), "Hide");
  await field(page, "Reason (optional)").fill("Wrong board");
  await agree(page, "Hide");
  await expect(alert(dialog(page))).toContainText("No answer came");
  await expect(field(page, "Reason (optional)")).toHaveValue("Wrong board");
  restoreLog();
  await agree(page, "Hide");
  await button(await holdToast(page, "Hid 1 post."), "Undo").click();
  await expect.poll(() => stateOf(admin, article)).toBe("LIVE");
  expect(await kindsDoneTo(admin, ana)).toEqual(["HIDE"]);
});

test("the overview charts 90 days, and a table has the same numbers", async ({ page, admin }) => {
  await openAs(page, admin, "/staff/overview");
  await page.getByText("The numbers, as a table").click();
  await expect(page.getByRole("columnheader")).toHaveText(["Day", "Sign-ups", "Articles", "Comments"]);
  await expect(page.getByRole("rowheader")).toHaveCount(90);
  for (const [index, series] of ["Sign-ups", "Articles", "Comments"].entries()) {
    const chart = page.getByRole("img", { name: new RegExp(`^${series} for each day`) });
    await expect(async () => {
      const counts = (await page.locator(`tbody td:nth-of-type(${String(index + 1)})`).allTextContents()).map((text) => Number(text.replaceAll(",", ""))).reverse();
      const heights = await chart.locator(".bar").evaluateAll((bars) => bars.map((bar) => Number(bar.getAttribute("height"))));
      expect(Math.max(...counts)).toBeGreaterThan(0);
      expect(heights.map((height) => height > 0)).toEqual(counts.map((count) => count > 0));
      expect(heights[counts.indexOf(Math.max(...counts))]).toBe(100);
    }).toPass({ timeout: 60_000 });
  }
});

test("a member is kept from the staff's screens, and loads none of their code elsewhere", async ({ page, ana, article }) => {
  const scripts: string[] = [];
  page.on("response", (response) => { if (response.url().endsWith(".js")) scripts.push(response.url()); });
  await openAs(page, ana, `/a/${article}`);
  await expect(field(page, "Your comment")).toBeVisible();
  await expect(queueLink(page)).toHaveCount(0);
  expect(scripts).not.toEqual([]);
  for (const url of scripts) expect(await (await page.request.get(url)).text(), url).not.toContain("banUser");
  await page.goto("/staff/queue");
  await expect(alert(page)).toHaveText("Only moderators and admins can do that.");
});
