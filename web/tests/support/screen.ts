import { expect, type Locator, type Page } from "@playwright/test";
import { type Member, password } from "./member";

type Scope = Page | Locator;

export const button = (scope: Scope, name: string): Locator => scope.getByRole("button", { name, exact: true });
export const link = (scope: Scope, name: string): Locator => scope.getByRole("link", { name, exact: true });
export const heading = (scope: Scope, name: string): Locator => scope.getByRole("heading", { name, exact: true });
export const field = (scope: Scope, label: string): Locator => scope.getByLabel(label, { exact: true });

export const main = (page: Page): Locator => page.getByRole("main");
export const side = (page: Page): Locator => page.getByRole("navigation", { name: "Main menu" });
export const account = (page: Page): Locator => page.getByRole("button", { name: /^Account of/ });
export const alert = (scope: Scope): Locator => scope.getByRole("alert");
export const toast = (page: Page): Locator => page.locator(".toast");
export const cards = (page: Page): Locator => page.locator(".card");
export const likeButton = (scope: Scope): Locator => scope.getByRole("button", { name: /^Likes/ });
export const count = (scope: Scope, of: "Likes" | "Comments" | "Views"): Locator => scope.getByTitle(of, { exact: true });
export const headlines = (page: Page): Locator => page.locator(".rows .headline");
export const comments = (page: Page): Locator => page.locator(".thread > li");
export const comment = (page: Page, text: string): Locator => comments(page).filter({ hasText: text });

/** Opens a page with the member signed in. */
export async function openAs(page: Page, member: Member, path: string): Promise<void> {
  await expect(await page.request.post("/session", { data: { token: member.token } })).toBeOK();
  await page.goto(path);
}

/** Chooses from the menu of a post. */
export async function choose(post: Locator, item: string): Promise<void> {
  await button(post, "More actions").click();
  await post.page().getByRole("menuitem", { name: item, exact: true }).click();
}

export async function agree(page: Page, action: string): Promise<void> {
  await button(page.getByRole("dialog"), action).click();
}

export async function deleteIn(post: Locator): Promise<void> {
  await choose(post, "Delete");
  await agree(post.page(), "Delete");
}

export async function chooseInAccount(page: Page, item: string): Promise<void> {
  await account(page).click();
  await page.getByRole("menuitem", { name: item }).click();
}

export async function signIn(page: Page, handle: string, secret = password): Promise<void> {
  await field(page, "Handle").fill(handle);
  await field(page, "Password").fill(secret);
  await button(page, "Sign in").click();
}

/** A second tab of the same browser. */
export async function openTab(page: Page, path: string): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.goto(path);
  return tab;
}

/** Tells the page that the user has come back to it. A headless browser's tabs never lose the focus. */
export async function returnTo(page: Page): Promise<void> {
  await page.evaluate(() => dispatchEvent(new Event("focus")));
}

export async function topOf(element: Locator): Promise<number> {
  return Math.round((await element.boundingBox())?.y ?? NaN);
}
