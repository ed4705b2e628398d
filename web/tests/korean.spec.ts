import { expect, test } from "./support/fixtures";
import { intercept } from "./support/network";
import { button, field, heading, openAs } from "./support/screen";

test.use({ locale: "ko-KR" });

test("the browser chooses the language, until the switch does", async ({ page }) => {
  await page.goto("/");
  await expect(heading(page, "인기 글")).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "ko");
  await button(page, "English").click();
  await page.reload();
  await expect(heading(page, "Hot articles")).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "en");
  await button(page, "한국어").click();
  await expect(heading(page, "인기 글")).toBeVisible();
});

test("a refused input is explained in Korean", async ({ page }) => {
  await page.goto("/sign-up");
  await field(page, "아이디").fill("짧은암호");
  await field(page, "비밀번호").fill("short");
  await button(page, "회원가입").click();
  await expect(page.getByRole("alert")).toHaveText("비밀번호는 8~256자여야 합니다.");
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
  await page.keyboard.press("Enter");
  await expect(heading(page, "마당에서")).toBeVisible();
  expect(sent).toEqual(["마당에서"]);
});
