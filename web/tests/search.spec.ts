import type { Locator, Page } from "@playwright/test";
import { expectAccessible, looks } from "./support/accessible";
import { expect, test } from "./support/fixtures";
import { ask, type Member, unique } from "./support/member";
import { intercept, recordRequests, takeDown } from "./support/network";
import { alert, button, comment, field, heading, link, main, openAs } from "./support/screen";

const box = (page: Page): Locator => page.getByRole("searchbox");
const hits = (page: Page): Locator => page.locator(".hits > li");
const titles = (page: Page): Locator => hits(page).getByRole("link");

/** A post is found a moment after it is written. */
async function untilFound({ token }: Member, query: string, count: number): Promise<void> {
  const search = "query($query: String!) { it: search(query: $query, first: 100) { nodes { __typename } } }";
  await expect.poll(async () => (await ask<{ nodes: [] }>(token, search, { query })).nodes.length).toBe(count);
}

test("/ leads to the box, and a result has its marked title and snippet, board, author and date", async ({ page, ana, board }) => {
  const word = unique("kale");
  await ana.post(board, `<i>Curly</i> ${word}`, `Pick the ${word} & <img src=x> after a frost.`);
  await untilFound(ana, word, 1);
  await openAs(page, ana, "/home");
  await expect(box(page)).toBeVisible();
  await field(page, "What is on your mind?").pressSequentially("a/b");
  await expect(field(page, "What is on your mind?")).toHaveValue("a/b");
  await heading(page, "Home").click();
  await page.keyboard.press("/");
  await page.keyboard.type(word);
  await page.keyboard.press("Enter");

  await expect(page).toHaveURL(`/search?q=${word}`);
  await expect(page).toHaveTitle(`${word} · Search · Madang`);
  await expect(page.getByRole("status").filter({ hasText: "1 result" })).toBeAttached();
  await expect(titles(page)).toHaveText([`<i>Curly</i> ${word}`]);
  await expect(hits(page).locator(".snippet")).toHaveText(`Pick the ${word} & <img src=x> after a frost.`);
  await expect(hits(page).locator("mark")).toHaveText([word, word]);
  await expect(hits(page).locator("img, i")).toHaveCount(0);
  await expect(hits(page).locator(".meta > *")).toHaveText([board.slug, `@${ana.handle}`, /now|ago/]);
  await page.keyboard.press("/");
  await expect(box(page)).toBeFocused();
  await expect(box(page)).toHaveValue(word);
  await titles(page).click();
  await expect(page.getByRole("article")).toContainText("after a frost");
});

test("a comment's result lands on that comment, and Back returns to it among many", async ({ page, ana, article }) => {
  const word = unique("leek");
  for (let number = 1; number <= 52; number++) await ana.comment(article, `${word}, number ${String(number)}.`);
  await untilFound(ana, word, 52);
  await openAs(page, ana, `/search?q=${word}&order=newest`);
  await expect(hits(page).first()).toContainText("Comment on");
  await link(hits(page).first(), "Tomatoes").click();
  await expect(page).toHaveURL(/\?page=2#/);
  await expect(comment(page, "number 52.")).toBeFocused();
  await expect(comment(page, "number 52.")).toBeInViewport();

  await page.goBack();
  await hits(page).nth(29).scrollIntoViewIfNeeded();
  await expect(hits(page)).toHaveCount(52);
  const late = hits(page).filter({ hasText: "number 5." });
  await late.getByRole("link").click();
  await expect(comment(page, "number 5.")).toBeFocused();
  await page.goBack();
  await expect(late).toBeInViewport();
});

test("a board or a profile is searched first, and filters and order are in the address", async ({ page, admin, ana, ben, board }) => {
  const word = unique("pea");
  const elsewhere = await admin.createBoard();
  const first = await ana.post(board, `Here ${word}`);
  await ben.post(elsewhere, "There", word);
  await ben.comment(first, word);
  await untilFound(ana, word, 3);

  await openAs(page, ana, `/b/${board.slug}`);
  await field(page, `Search in ${board.slug}`).fill(word);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/search?q=${word}&board=${board.slug}`);
  await expect(hits(page)).toHaveCount(2);
  await link(page, "Search everywhere").click();
  await expect(hits(page)).toHaveCount(3);
  await field(page, "Kind").selectOption("Articles");
  await expect(titles(page)).toHaveText([`Here ${word}`, "There"]);
  await link(page, "Newest").click();
  await expect(page).toHaveURL(`/search?q=${word}&kind=articles&order=newest`);
  await page.reload();
  await expect(titles(page)).toHaveText(["There", `Here ${word}`]);
  await field(page, "Author").fill(`@${ana.handle}`);
  await page.keyboard.press("Enter");
  await expect(titles(page)).toHaveText([`Here ${word}`]);
  await page.goBack();
  await expect(field(page, "Author")).toHaveValue("");
  await field(page, "Board").selectOption(elsewhere.slug);
  await expect(titles(page)).toHaveText(["There"]);

  await page.goto(`/u/${ben.handle}/comments`);
  await field(page, `Search posts by @${ben.handle}`).fill(word);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/search?q=${word}&author=${ben.handle}`);
  await expect(hits(page).locator(".name")).toHaveText([`@${ben.handle}`, `@${ben.handle}`]);
});

test("a blocked user's result is folded", async ({ page, ana, ben, board }) => {
  await ben.post(board, ben.handle);
  await ask(ana.token, "mutation($id: ID!) { it: blockUser(userId: $id) { __typename } }", { id: ben.id });
  await untilFound(ana, ben.handle, 1);
  await openAs(page, ana, `/search?q=${ben.handle}`);
  await expect(hits(page)).toHaveText([/^From someone you have blocked/]);
  await button(page, "Show").click();
  await expect(titles(page)).toHaveText([ben.handle]);
});

test("an empty result offers each way to widen the search", async ({ page, ana, board }) => {
  const word = unique("bean");
  await ana.post(board, "Runner", `${word} poles`);
  await untilFound(ana, word, 1);
  const ways = [
    [`q=${word}&board=general`, "Without the filters"],
    [`q="poles ${word}"`, "Without the quotes"],
    [`q=${word} -poles`, "Leave no word out"],
    [`q=${word} polez`, `Only “${word}”`],
    [`q=${word}&author=nobody_at_all`, "Search everywhere"],
    [`q=${word}&board=no-such-board`, "Search everywhere"],
  ] as const;
  await openAs(page, ana, "/search?q=%25");
  await expect(heading(page, "Nothing was found for: %")).toBeVisible();
  await expect(main(page)).toContainText("Search for at least one word.");
  await expect(heading(page, "Ways to search")).toBeVisible();
  for (const [search, way] of ways) {
    await page.goto(`/search?${search}`);
    await link(page, way).click();
    await expect(titles(page)).toHaveText(["Runner"]);
  }
});

test("a query past a limit, search that is down, and a site without it each say so", async ({ page }) => {
  await page.goto(`/search?q=${Array.from({ length: 21 }, (_, number) => `w${String(number)}`).join("+")}`);
  await expect(alert(page)).toContainText("Search for 20 words or fewer.");

  await takeDown(page, ["search", "searchable"]);
  await page.goto("/rules");
  await box(page).fill("beans");
  await page.keyboard.press("Enter");
  await expect(alert(page)).toContainText("unavailable right now");

  await intercept(page, "Features", (route) => route.fulfill({ json: { data: { site: { logoUrl: null, takesUploads: true, searchable: false }, viewer: null } } }));
  await page.reload();
  await expect(page.getByText("This site has no search.")).toBeVisible();
  await link(page, "Rules").click();
  await expect(heading(page, "Rules")).toBeVisible();
  await expect(box(page)).toHaveCount(0);
});

test.describe("in Korean", () => {
  test.use({ locale: "ko-KR" });

  test("neither box searches in the middle of a syllable", async ({ page, context, ana, board }) => {
    await ana.post(board, "서울에 첫눈이", ana.handle);
    await untilFound(ana, `눈 ${ana.handle}`, 1);
    const sent = recordRequests(page, "Search");
    const inputMethod = await context.newCDPSession(page);
    await openAs(page, ana, `/b/${board.slug}`);
    for (const [unfinished, whole] of [["누", "눈"], ["서우", "서울"]] as const) {
      await expect(box(page)).toBeVisible();
      await page.keyboard.press("/");
      await inputMethod.send("Input.imeSetComposition", { text: unfinished, selectionStart: 1, selectionEnd: 1 });
      await page.keyboard.press("Enter");
      await inputMethod.send("Input.insertText", { text: whole });
      await page.keyboard.press("Enter");
      await expect(titles(page).locator("mark")).toHaveText([whole]);
    }
    expect(sent).toMatchObject([{ query: "눈" }, { query: "서울" }]);
    await expect(link(page, "최신순")).toBeVisible();
  });
});

test("on a phone a button opens the box over the header", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("/b/garden");
  await button(page, "Search").click();
  await expect(field(page, "Search in Garden")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(box(page)).toBeHidden();
  await expect(button(page, "Search")).toBeFocused();
  await page.keyboard.press("/");
  await page.keyboard.type("soil");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/search?q=soil&board=garden");
});

for (const [colorScheme, viewport] of looks) {
  test.describe(`${colorScheme}, ${String(viewport.width)} px wide`, () => {
    test.use({ colorScheme, viewport });

    test("no screen of search has an axe finding, overflows, or has a small target", async ({ page, ana, board }) => {
      const word = unique("yam");
      await ana.updateProfile({ displayName: "W".repeat(50) });
      await ana.comment(await ana.post(board, `${word} ${"W".repeat(100)}`), `${word} ${"W".repeat(300)}`);
      await untilFound(ana, word, 2);
      await openAs(page, ana, `/search?q=${word}&board=${board.slug}`);
      await expect(hits(page)).toHaveCount(2);
      await expectAccessible(page);
      await box(page).fill(`"${word} ${"M".repeat(60)}"`);
      await page.keyboard.press("Enter");
      await expect(link(page, "Without the quotes")).toBeVisible();
      await expectAccessible(page);
    });
  });
}
