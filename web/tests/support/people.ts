import { expect, type Locator, type Page } from "@playwright/test";
import { ask, type Member, password } from "./member";
import { mailsTo, publicUrl } from "./smtp";

export const bell = (page: Page): Locator => page.getByRole("banner").getByRole("link", { name: /^Notifications/ });
export const notifications = (page: Page): Locator => page.locator(".notifications > li");
export const suggestions = (page: Page): Locator => page.getByRole("listbox").getByRole("option");

export const addressOf = (member: Member): string => `${member.handle}@example.com`;

/** Waits for a mail with a link to this page, and returns the link as a path. */
export async function mailedLink(address: string, page: "confirm" | "reset"): Promise<string> {
  const find = (): string | undefined => new RegExp(`${publicUrl}(/${page}#[\\w-]+)`).exec(mailsTo(address).join())?.[1];
  await expect.poll(find).toBeDefined();
  return find() ?? "";
}

export async function giveAddress(member: Member): Promise<void> {
  const email = addressOf(member);
  await ask(member.token, "mutation($email: String!, $password: String!) { it: setEmail(email: $email, password: $password) { __typename } }", { email, password });
  const token = (await mailedLink(email, "confirm")).split("#")[1];
  await ask(null, "mutation($token: String!) { it: confirmEmail(token: $token) { __typename } }", { token });
}

export async function block(member: Member, other: Member): Promise<void> {
  await ask(member.token, "mutation($id: ID!) { it: blockUser(userId: $id) { __typename } }", { id: other.id });
}

/** Notifications follow a moment later. */
export async function untilUnread(member: Member, count: number): Promise<void> {
  await expect.poll(() => ask(member.token, "{ it: unreadNotificationCount }", {})).toBe(count);
}

/** The handle of whomever a token signs in. */
export async function holderOf(token: string): Promise<string | undefined> {
  return (await ask<{ handle: string } | null>(token, "{ it: viewer { handle } }", {}))?.handle;
}
