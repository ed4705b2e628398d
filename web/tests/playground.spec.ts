import { expect, test } from "./support/fixtures";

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
