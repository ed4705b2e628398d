import { expect, test } from "./support/fixtures";
import { intercept } from "./support/network";
import { button, field, heading, openAs } from "./support/screen";

test.use({ locale: "ko-KR" });

test("the browser chooses the language, until the switch does", async ({ page }) => {
  await page.goto("/");
  await expect(heading(page, "전체 글")).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "ko");
  await button(page, "English").click();
  await page.reload();
  await expect(heading(page, "All articles")).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "en");
  await button(page, "한국어").click();
  await expect(heading(page, "전체 글")).toBeVisible();
});

test("a refused input is explained in Korean", async ({ page }) => {
  await page.goto("/sign-up");
  await field(page, "아이디").fill("짧은암호");
  await field(page, "비밀번호").fill("short");
  await button(page, "회원가입").click();
  await expect(field(page, "비밀번호")).toHaveAccessibleDescription("8자 이상 입력하세요.");
});

test("Enter during Hangul composition does not submit", async ({ page, context, ana, board }) => {
  const sent: string[] = [];
  await intercept(page, "CreateArticle", (route) => {
    sent.push((route.request().postDataJSON() as { variables: { input: { title: string } } }).variables.input.title);
    return route.continue();
  });
  await openAs(page, ana, `/b/${board.slug}/new`);
  await field(page, "내용").fill("본문");
  await field(page, "제목 (선택)").focus();

  const inputMethod = await context.newCDPSession(page);
  for (const [syllable, key] of [["마", "Enter"], ["당", "Control+Enter"]] as const) {
    await inputMethod.send("Input.imeSetComposition", { text: syllable, selectionStart: 1, selectionEnd: 1 });
    await page.keyboard.press(key);
    await inputMethod.send("Input.insertText", { text: syllable });
  }
  await page.keyboard.insertText("에서");
  await page.keyboard.press("Control+Enter");
  await expect(heading(page, "마당에서")).toBeVisible();
  expect(sent).toEqual(["마당에서"]);
});

test("a syllable is composed whole while the thread changes around its box", async ({ page, context, ana, ben, article }) => {
  const parent = await ben.comment(article, "질문");
  await openAs(page, ana, `/a/${article}`);
  await button(page, "답글").click();
  await expect(field(page, "답글 내용")).toBeFocused();
  const inputMethod = await context.newCDPSession(page);
  const compose = (text: string): Promise<unknown> => inputMethod.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  await compose("ㅎ");
  await compose("하");
  await ben.deleteComment(parent);
  await expect(page.getByText("삭제된 댓글입니다.")).toBeVisible();
  await compose("한");
  await inputMethod.send("Input.insertText", { text: "한" });
  await compose("글");
  await expect(field(page, "답글 내용")).toHaveValue("한글");
  // The last syllable is still being composed.
  await button(page, "새 댓글로 등록").click();
  await expect.poll(() => ana.commentsOn(article)).toMatchObject([{ body: "한글" }]);
});
