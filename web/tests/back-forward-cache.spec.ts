import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { account, chooseInAccount, field, link, main, openAs, side } from "./support/screen";

// Playwright turns off the cache in which a browser keeps whole pages for Back.
test.use({
  launchOptions: [async ({ launchOptions }, provide) => {
    await provide({ ...launchOptions, ignoreDefaultArgs: ["--disable-back-forward-cache"] });
  }, { scope: "worker" }],
});

/** Marks the page, so that `returnToKept` fails if the browser loads it afresh. */
async function mark(page: Page): Promise<void> {
  await page.evaluate(() => { document.body.dataset.kept = "yes"; });
}

async function returnToKept(page: Page, steps = 1): Promise<void> {
  // `goBack` would wait for a load, which a kept page does not have.
  await page.evaluate((delta) => { setTimeout(() => { history.go(delta); }); }, -steps);
  await expect(page.locator("body")).toHaveAttribute("data-kept", "yes");
}

test("a kept page reads again what it shows", async ({ page, ana }) => {
  await openAs(page, ana, `/u/${ana.handle}/followers`);
  await expect(page.getByText("Nobody yet.")).toBeVisible();
  await mark(page);
  await page.goto("/healthz");
  await ana.updateProfile({ bio: "Written meanwhile" });
  await returnToKept(page);
  await expect(main(page)).toContainText("Written meanwhile");
});

for (const [where, steps] of [["on it", 1], ["on a later page", 2]] as const) {
  test(`a kept page shows no drafts after a sign-out ${where}`, async ({ page, ana }) => {
    await openAs(page, ana, "/settings");
    await field(page, "About you").fill("Private");
    await link(side(page), "Drafts 1").click();
    await expect(main(page)).toContainText("Private");
    await mark(page);
    if (steps > 1) await page.goto("/new");
    await chooseInAccount(page, "Sign out");
    // An `expect` would run a script in the page that is being left, and a browser drops a kept page that runs one.
    await page.waitForURL("/");
    await expect(link(page, "Sign in")).toBeVisible();
    await returnToKept(page, steps);
    await expect(account(page)).toHaveCount(0);
    await expect(field(page, "Handle")).toBeVisible();
    await expect(page.getByText("Private")).toHaveCount(0);
  });
}
