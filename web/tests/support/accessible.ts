import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Each screen is checked in both. */
export const looks = [["light", { width: 1280, height: 800 }], ["dark", { width: 360, height: 740 }]] as const;

/** Links in running text are exempt, and a row's headline stretches over its row. */
function findSmallTargets(): string[] {
  const least = innerWidth < 700 ? 42 : 34;
  return [...document.querySelectorAll("a, button, select, summary")]
    .filter((target) => target.checkVisibility() && !target.matches(".markdown a, .rows .headline, .hits .headline, .skip"))
    .filter((target) => Math.min(target.getBoundingClientRect().width, target.getBoundingClientRect().height) < least)
    .map((target) => target.outerHTML.slice(0, 200));
}

export async function expectAccessible(page: Page): Promise<void> {
  await expect(page.getByRole("heading", { level: 1 })).toBeAttached();
  await expect(page.getByText("Loading…")).toHaveCount(0);
  // The legacy mode opens no second page for each check, and these pages have no frames.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] }).analyze();
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), page.url()).toEqual([]);
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), `${page.url()} overflows`).toBeLessThanOrEqual(0);
  expect.soft(await page.evaluate(findSmallTargets), `${page.url()} has small targets`).toEqual([]);
}
