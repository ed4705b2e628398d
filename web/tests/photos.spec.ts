import type { Locator, Page, Route } from "@playwright/test";
import { expectAccessible, looks } from "./support/accessible";
import { expect, test } from "./support/fixtures";
import { ask } from "./support/member";
import { intercept, takeDown } from "./support/network";
import { expectLoaded, holdUploads, pick, pickWith, png, transfer, tray, uploadAs } from "./support/photos";
import { account, alert, button, comments, field, heading, headlines, link, openAs } from "./support/screen";

const viewer = (page: Page): Locator => page.getByRole("dialog");

test("lists show thumbnails, and the demo has pictures", async ({ page, ana, board }) => {
  await ana.post(board, "Inline", `![](${await uploadAs(ana, png("a.png", 100))})`);
  await ana.post(board, "Words only");
  await ana.post(board, "Attached", "Text", [await uploadAs(ana, png("b.png", 960, 640))]);
  await openAs(page, ana, `/b/${board.slug}`);
  await expect(headlines(page)).toHaveText(["Attached", "Words only", "Inline"]);
  await expect(page.locator(".thumbnail")).toHaveCount(2);
  await expectLoaded(page.locator(".thumbnail").first(), 480);
  await expectLoaded(page.locator(".thumbnail").last(), 100);

  await page.goto("/b/garden");
  await expect(page.locator(".thumbnail").first()).not.toHaveJSProperty("naturalWidth", 0);
});

test("an image has its shape before it loads, and loads only when it comes near", async ({ page, ana, board }) => {
  const [wide, upright, far] = [await uploadAs(ana, png("a.png", 1600, 400)), await uploadAs(ana, png("b.png", 300, 400)), await uploadAs(ana, png("c.png"))];
  const article = await ana.post(board, "Shapes", `![Wide](${wide})`, [upright]);
  await ana.comment(article, `${"Down.\n\n".repeat(300)}![Far](${far})`);
  const held: Route[] = [];
  // The site's logo is an upload too.
  await page.route(({ pathname }) => [wide, upright, far].includes(pathname), (route) => { held.push(route); });
  await openAs(page, ana, `/a/${article}`);
  await expect(page.getByAltText("Far")).toBeAttached();
  await expect.poll(() => held.length).toBe(2);

  const pictures = page.getByRole("article").locator(".picture");
  const frames = (): Promise<DOMRect[]> => pictures.evaluateAll((all) => all.map((picture) => picture.getBoundingClientRect().toJSON() as DOMRect));
  const before = await frames();
  expect(before.map(({ width, height }) => (width / height).toFixed(2))).toEqual(["4.00", "0.75"]);
  for (const route of held) await route.continue();
  await expect(pictures.first()).toHaveJSProperty("naturalWidth", 1600);
  await expect(pictures.last()).toHaveJSProperty("naturalWidth", 300);
  expect(await frames()).toEqual(before);
  expect(held).toHaveLength(2);

  await page.getByAltText("Far").scrollIntoViewIfNeeded();
  await expect.poll(() => held.length).toBe(3);
});

test("an image opens larger, and the keyboard goes through the others and back", async ({ page, ana, board }) => {
  const [large, small, long] = [await uploadAs(ana, png("a.png", 2000, 1500)), await uploadAs(ana, png("b.png", 200)), await uploadAs(ana, png("c.png", 300, 3000))];
  const article = await ana.post(board, "Two", "Text", [large, small]);
  await ana.comment(article, `![A long chat](${long})`);
  await openAs(page, ana, `/a/${article}`);
  const opener = link(page, "Open the image").first();
  const widthOf = async (image: Locator): Promise<number> => (await image.boundingBox())?.width ?? NaN;
  const inPage = await widthOf(opener);
  await opener.press("Enter");
  const shown = viewer(page).locator("img");
  await expect(viewer(page)).toHaveAccessibleName("Image 1 of 2");
  await expectLoaded(shown, 2000);
  expect(await widthOf(shown)).toBeGreaterThan(inPage);
  await expect(shown).toBeInViewport({ ratio: 1 });
  await shown.click();
  expect(await widthOf(shown)).toBe(2000);
  await button(page, "Enlarge").click();
  await page.keyboard.press("ArrowRight");
  await expectLoaded(shown, 200);
  await page.keyboard.press("Escape");
  await expect(opener).toBeFocused();

  await link(comments(page), "A long chat").click();
  await expectLoaded(viewer(page).getByAltText("A long chat"), 300);
  expect(await widthOf(shown), "a long screenshot can be read").toBe(300);
});

test("an avatar is set, shown beside its owner's posts, and removed", async ({ page, ana, board, article }) => {
  await ana.comment(article, "Mine");
  await openAs(page, ana, "/settings");
  const setting = page.getByRole("group", { name: "Avatar" });
  await pickWith(button(setting, "Choose an image"), { name: "me.png", mimeType: "image/png", buffer: Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>') });
  await expect(alert(setting)).toContainText("This is SVG");
  await pickWith(button(setting, "Choose an image"), png("me.png", 400, 300));
  await expect(setting.getByRole("status")).toHaveText("Saved.");
  await expectLoaded(account(page).locator("img"), 160);

  await page.goto(`/b/${board.slug}`);
  await expectLoaded(account(page).locator("img"), 160);
  await expectLoaded(page.locator(".rows .avatar img"), 160);
  await link(page, "Tomatoes").click();
  await expectLoaded(comments(page).locator(".avatar img"), 160);

  await page.goto("/settings");
  await button(setting, "Remove").click();
  await expect(setting.getByRole("status")).toHaveText("Saved.");
  await expect(page.locator(".avatar img")).toHaveCount(0);
});

test("an admin's logo is in the header, and is the site's icon", async ({ page, admin }) => {
  const icon = page.locator("link[rel=icon]");
  const setting = page.getByRole("group", { name: "Logo" });
  await openAs(page, admin, "/admin/site");
  await pickWith(button(setting, "Choose an image"), png("logo.png", 96, 96));
  await expectLoaded(page.locator(".brand img"), 96);
  const { logoUrl } = await ask<{ logoUrl: string }>(admin.token, "{ it: site { logoUrl } }", {});
  await expect(icon).toHaveAttribute("href", logoUrl);

  await button(setting, "Remove").click();
  await expect(icon).toHaveAttribute("href", /^\/assets\/icon-.*\.svg$/);
});

test("a site that takes no uploads offers none", async ({ page, admin, board }) => {
  await openAs(page, admin, `/b/${board.slug}/new`);
  await expect(button(page, "Add photos")).toBeVisible();
  await intercept(page, "Features", (route) => route.fulfill({ json: { data: { site: { logoUrl: null, takesUploads: false, searchable: true }, viewer: null } } }));
  await page.reload();
  await expect(field(page, "Images on other sites (optional)")).toBeVisible();
  await expect(button(page, "Add photos")).toHaveCount(0);
  expect(await transfer(field(page, "Text"), "paste", [png("a.png")])).toBe(false);
  for (const path of ["/settings", "/admin/site"]) {
    await page.goto(path);
    await expect(button(page, "Save")).toBeVisible();
    await expect(button(page, "Choose an image")).toHaveCount(0);
  }
});

test("with media and search down, pages show and posts are sent with no complaint", async ({ page, ana, board }) => {
  await ana.post(board, "Pictured", "Text", [await uploadAs(ana, png("a.png"))]);
  await takeDown(page, ["takesUploads", "searchable", "logoUrl", "avatarUrl", "thumbnailUrl", "width", "height"]);
  await page.route("/media/*", (route) => route.fulfill({ status: 503 }));
  await page.goto(`/b/${board.slug}`);
  await expect(headlines(page)).toHaveText(["Pictured"]);
  await expect(alert(page)).toHaveCount(0);
  await openAs(page, ana, `/b/${board.slug}`);
  await link(page, "Pictured").click();
  await expect(page.getByText("This image could not be loaded:")).toBeVisible();
  await field(page, "Your comment").fill("Still here");
  await button(page, "Comment").click();
  await expect(comments(page)).toContainText("Still here");
  await expect(alert(page)).toHaveCount(0);
  await expect(button(page, "Add photos")).toHaveCount(0);
  await expect(page.getByRole("search")).toHaveCount(0);
});

for (const [colorScheme, viewport] of looks) {
  test.describe(`${colorScheme}, ${String(viewport.width)} px wide`, () => {
    test.use({ colorScheme, viewport });

    test("no screen with photos has an axe finding, overflows, or has a small target", async ({ page, ana, board }) => {
      const wide = await uploadAs(ana, png("a.png", 1600, 900));
      const article = await ana.post(board, "Pictured", `![Wide](${wide})`, [wide, await uploadAs(ana, png("b.png", 300, 400))]);
      const nextUpload = await holdUploads(page);
      await openAs(page, ana, `/a/${article}`);
      await pick(page, png(`${"W".repeat(80)}.png`), png("waiting.png"));
      await (await nextUpload()).abort();
      await expect(alert(tray(page))).toBeVisible();
      await expectAccessible(page);
      await link(page, "Open the image").first().click();
      await expect(heading(viewer(page), "Image 1 of 2")).toBeVisible();
      await expectAccessible(page);
    });
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true });

  test("a tap opens an image, and a swipe goes to the next", async ({ page, context, ana, board }) => {
    const article = await ana.post(board, "Two", "Text", [await uploadAs(ana, png("a.png", 600)), await uploadAs(ana, png("b.png", 700))]);
    await openAs(page, ana, `/a/${article}`);
    await link(page, "Open the image").first().tap();
    await expectLoaded(viewer(page).locator("img"), 600);
    const screen = await context.newCDPSession(page);
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 300, y: 370 }] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 100, y: 380 }] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expectLoaded(viewer(page).locator("img"), 700);
    await button(viewer(page), "Close").click();
    await expect(viewer(page)).toBeHidden();
  });
});
