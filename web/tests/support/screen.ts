import { expect, type Locator, type Page } from "@playwright/test";
import type { Member } from "./member";

type Scope = Page | Locator;

export const button = (scope: Scope, name: string): Locator => scope.getByRole("button", { name, exact: true });
export const link = (scope: Scope, name: string): Locator => scope.getByRole("link", { name, exact: true });
export const heading = (scope: Scope, name: string): Locator => scope.getByRole("heading", { name, exact: true });
export const field = (scope: Scope, label: string): Locator => scope.getByLabel(label, { exact: true });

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

export async function deleteIn(scope: Locator): Promise<void> {
  scope.page().once("dialog", (dialog) => void dialog.accept());
  await button(scope, "Delete").click();
}
