import { expect, test } from "./support/fixtures";
import { Member } from "./support/member";
import { suggestions } from "./support/people";
import { comment, comments, field, heading, link, openAs } from "./support/screen";

test("@ suggests the thread's people to the keyboard, and the mention links to the profile", async ({ page, admin, ana, ben, article }) => {
  await admin.comment(article, "First");
  await ben.comment(article, "Second");
  await openAs(page, ben, `/a/${article}`);
  await expect(comments(page)).toHaveCount(2);
  const box = field(page, "Your comment");
  await box.pressSequentially("Hi @");
  await expect(suggestions(page)).toContainText([ana.handle, "@admin"]);
  await expect(suggestions(page), "all but the writer").toHaveCount(2);
  await box.press("ArrowDown");
  await expect(box).toHaveAttribute("aria-activedescendant", (await suggestions(page).last().getAttribute("id")) ?? "");
  await box.press("Enter");
  await expect(box).toHaveValue("Hi @admin ");

  await box.pressSequentially("me@a");
  await expect(suggestions(page), "an address").toHaveCount(0);
  await box.pressSequentially(" @AN");
  await expect(suggestions(page)).toContainText([ana.handle]);
  await box.press("Escape");
  await box.press("Enter");
  await expect(box).toHaveValue("Hi @admin me@a @AN\n");
  await box.press("Control+Enter");
  await link(comment(page, "Hi"), "@admin").click();
  await expect(page).toHaveURL("/u/admin");
  expect(await page.evaluate(() => performance.getEntriesByType("navigation")[0]?.name), "no full load").toContain(article);
});

test("suggestions follow a Korean handle as it is composed, and leave the composing alone", async ({ page, context, ana, article }) => {
  const sky = await Member.signUp("하늘");
  await sky.comment(article, "안녕하세요");
  await openAs(page, ana, `/a/${article}`);
  await expect(comments(page)).toHaveCount(1);
  const box = field(page, "Your comment");
  const inputMethod = await context.newCDPSession(page);
  const compose = (text: string): Promise<unknown> => inputMethod.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  await box.pressSequentially("@");
  for (const syllable of ["ㅎ", "하", "한"]) {
    await compose(syllable);
    await expect(box).toHaveValue(`@${syllable}`);
    await expect(suggestions(page)).toContainText([sky.handle]);
  }
  // This Enter is the input method's.
  await inputMethod.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await inputMethod.send("Input.insertText", { text: "하" });
  await compose("느");
  await expect(box).toHaveValue("@하느");

  await suggestions(page).click();
  await expect(box).toBeFocused();
  await compose("네");
  await expect(box).toHaveValue(`@${sky.handle} 네`);
});

test("a mention that runs on leads to the handle that it starts with", async ({ page, ana, ben, article }) => {
  await ana.comment(article, `@${ben.handle}님 고맙습니다`);
  await openAs(page, ana, `/a/${article}`);
  await comments(page).locator(".markdown a").click();
  await expect(heading(page, ben.handle)).toBeVisible();
  await expect(page).toHaveURL(`/u/${ben.handle}`);
});

test("outside a thread, @ suggests whom the writer follows", async ({ page, ana, ben, board }) => {
  await ana.follow(ben);
  await openAs(page, ana, `/b/${board.slug}/new`);
  await field(page, "Text").pressSequentially("@b");
  await expect(suggestions(page)).toContainText([ben.handle]);
  await page.keyboard.press("Tab");
  await expect(field(page, "Text")).toHaveValue(`@${ben.handle} `);
});
