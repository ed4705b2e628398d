import { expect, test } from "./support/fixtures";
import type { Board } from "./support/member";
import { button, heading, headlines, link, openAs } from "./support/screen";

const pageSize = 30;
let long: Board;

test.beforeAll(async ({ admin }) => {
  long = await admin.createBoard();
  await admin.postMany(long, 10 * pageSize + 1);
});

test("page numbers come in blocks of ten", async ({ page, admin }) => {
  await openAs(page, admin, `/b/${long.slug}`);
  const pages = page.getByRole("navigation", { name: "Pages" });
  await expect(pages.getByRole("link")).toHaveText(["1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "›"]);
  await link(pages, "2").click();
  await expect(page).toHaveURL(`/b/${long.slug}?page=2`);
  await expect(headlines(page).first()).toHaveText("Number 271");
  await expect(headlines(page).first()).toBeInViewport();

  await link(pages, "Next ten pages").click();
  await expect(headlines(page)).toHaveText(["Number 1"]);
  await expect(pages.getByRole("link")).toHaveText(["‹", "11"]);
  await page.goto(`/b/${long.slug}?page=12`);
  await expect(page.getByText("This page is past the end.")).toBeVisible();
});

test("infinite scroll loads on, and Back returns to the same place in it", async ({ page, admin }) => {
  await openAs(page, admin, `/b/${long.slug}`);
  await button(page, "Scroll").click();
  for (const last of ["Number 272", "Number 242"]) await link(page, last).scrollIntoViewIfNeeded();
  await expect(headlines(page)).toHaveText(Array.from({ length: 3 * pageSize }, (_, index) => `Number ${String(301 - index)}`));

  const position = await page.evaluate(() => scrollY);
  await link(page, "Number 242").click();
  await expect(heading(page, "Number 242")).toBeInViewport();
  await page.goBack();
  await expect(link(page, "Number 242")).toBeInViewport();
  expect(await page.evaluate(() => scrollY)).toBe(position);

  await page.reload();
  await expect(button(page, "Scroll")).toHaveAttribute("aria-pressed", "true");
});

test("Back returns to the same place on a numbered page", async ({ page, admin }) => {
  await openAs(page, admin, `/b/${long.slug}?page=3`);
  await link(page, "Number 212").scrollIntoViewIfNeeded();
  const position = await page.evaluate(() => scrollY);
  expect(position).toBeGreaterThan(0);
  await link(page, "Number 212").click();
  await expect(heading(page, "Number 212")).toBeInViewport();
  await page.goBack();
  await expect(link(page, "Number 212")).toBeInViewport();
  expect(await page.evaluate(() => scrollY)).toBe(position);
});
