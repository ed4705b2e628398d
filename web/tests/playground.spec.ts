import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { chooseInAccount, openAs, openTab } from "./support/screen";

test("the playground runs its subscription, and shows a like arrive", async ({ page, ana, article }) => {
  await page.addInitScript((articleId) => { localStorage.setItem("madang:playground", JSON.stringify({ articleId })); }, article);
  await page.goto("/playground");
  await page.getByRole("button", { name: "Live", exact: true }).click();
  await expect(page.getByRole("region", { name: "Query Editor" })).toContainText("subscription Live");
  await page.getByRole("button", { name: /^Execute query/ }).click();
  const result = page.getByRole("region", { name: "Result Window" });
  await expect(result).toContainText('"likeCount": 0');
  await ana.like(article);
  await expect(result).toContainText('"likeCount": 1');
});

async function run(page: Page, example: string): Promise<Locator> {
  await page.getByRole("button", { name: example, exact: true }).click();
  await expect(page.getByRole("region", { name: "Query Editor" })).toContainText(new RegExp(`(query|mutation) ${example}`));
  await page.getByRole("button", { name: /^Execute query/ }).click();
  return page.getByRole("region", { name: "Result Window" });
}

test("each browser's playground has an account of its own, apart from the site's, until a sign-out", async ({ page, otherPage, ana }) => {
  await openAs(page, ana, "/playground");
  await expect(await run(page, "Home")).toContainText("UNAUTHENTICATED");
  await otherPage.goto("/playground");
  for (const browser of [page, otherPage]) {
    await expect(await run(browser, "SignUp")).toContainText('"handle": "visitor_');
    await expect(browser.getByText("Signed in, apart from the site.")).toBeVisible();
  }
  await chooseInAccount(await openTab(page, "/sign-in"), "Sign out");
  await expect(page.getByText("Not signed in")).toBeVisible();
});

test("the playground works in a browser that refuses storage", async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", { get: () => { throw new DOMException("refused", "SecurityError"); } });
  });
  await page.goto("/playground");
  await expect(await run(page, "SignUp")).toContainText('"handle": "visitor_');
  await expect(page.getByText("Signed in, apart from the site.")).toBeVisible();
});

test("kept tabs that hold the first release's shared password are renewed, and the visitor's own are not", async ({ page }) => {
  await page.addInitScript(() => {
    const queries = ['mutation SignUp { signUp(input: { handle: "visitor", password: "open the gate" }) { token } }', "query Mine { site { name } }"];
    const tabs = queries.map((query, index) => ({
      id: String(index), hash: null, title: ["SignUp", "Mine"][index], query, variables: null, headers: null, operationName: null, response: null,
    }));
    localStorage.setItem("graphiql:query", queries[0] ?? "");
    localStorage.setItem("graphiql:tabState", JSON.stringify({ activeTabIndex: 0, tabs }));
  });
  await page.goto("/playground");
  await expect(await run(page, "Mine")).toContainText("Madang");
  await expect(await run(page, "SignUp")).toContainText('"handle": "visitor_');
});
