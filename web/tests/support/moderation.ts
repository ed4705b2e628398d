import { expect, type Locator, type Page } from "@playwright/test";
import { test as base } from "./fixtures";
import { ask, type Member } from "./member";
import { button, toast } from "./screen";

export const dialog = (page: Page): Locator => page.getByRole("dialog");
export const entries = (page: Page, text = ""): Locator => page.locator(".entries > li").filter({ hasText: text });
export const queueLink = (page: Page): Locator => page.getByRole("banner").getByRole("link", { name: /^Queue/ });

/** Chooses from the staff's menu of a user. */
export async function moderate(page: Page, user: Member, item: string): Promise<void> {
  await button(page, `Moderate @${user.handle}`).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

/** Waits for the toast with this text, and keeps the pointer on it, which stops its clock. */
export async function holdToast(page: Page, text: string): Promise<Locator> {
  const held = toast(page).filter({ hasText: text });
  await held.hover();
  return held;
}

async function mutate(member: Member, field: string, inputType: string, input: object): Promise<void> {
  await ask(member.token, `mutation($input: ${inputType}!) { it: ${field}(input: $input) { __typename } }`, { input });
}

export function report(member: Member, postId: string, reason = "SPAM", note?: string): Promise<void> {
  return mutate(member, "reportPost", "ReportPostInput", { postId, reason, note });
}

export function hide(staff: Member, postIds: string[], reason?: string): Promise<void> {
  return mutate(staff, "hidePosts", "HidePostsInput", { postIds, reason });
}

export function ban(staff: Member, user: Member, terms: { reason?: string; until?: string; hidePosts?: boolean }): Promise<void> {
  return mutate(staff, "banUser", "BanUserInput", { userId: user.id, ...terms });
}

export async function stateOf(staff: Member, id: string): Promise<string | undefined> {
  const query = "query($id: ID!) { it: node(id: $id) { ... on Article { state } ... on Comment { state } } }";
  return (await ask<{ state: string } | null>(staff.token, query, { id }))?.state;
}

export async function queued(staff: Member): Promise<string[]> {
  const { nodes } = await ask<{ nodes: { postId: string }[] }>(staff.token, "{ it: moderationQueue(first: 100) { nodes { postId } } }", {});
  return nodes.map(({ postId }) => postId);
}

/** The queue follows a moment later. */
export async function untilQueued(staff: Member, ids: string[]): Promise<void> {
  await expect.poll(() => queued(staff)).toEqual(expect.arrayContaining(ids));
}

export async function kindsDoneTo(staff: Member, user: Member): Promise<string[]> {
  const query = "query($id: ID!) { it: moderationLog(userId: $id) { nodes { kind } } }";
  return (await ask<{ nodes: { kind: string }[] }>(staff.token, query, { id: user.id })).nodes.map(({ kind }) => kind);
}

/** What staff change reaches the queries of others within two seconds, and a page that has read it does not ask again. */
export async function openUntil(page: Page, path: string, shows: Locator): Promise<void> {
  await expect(async () => {
    await page.goto(path);
    await expect(shows).toBeVisible({ timeout: 3000 });
  }).toPass({ timeout: 60_000 });
}

/** Guests share their answers for a moment. This opens the path until the page is told these settings. */
export async function openWithSite(page: Page, path: string, site: Record<string, unknown>): Promise<void> {
  await expect(async () => {
    const answer = page.waitForResponse((response) => response.request().postData()?.includes("query Session") ?? false);
    await page.goto(path);
    expect(await (await answer).json()).toMatchObject({ data: { site } });
  }).toPass({ intervals: [200], timeout: 60_000 });
}

const settings = "name description language rules privacyPolicy signUp signUpQuestion signUpAnswers reviewNewMembers reviewWords";

/** Tests share one site, so `changeSite` puts all its settings back at the end, also those that the browser changed. */
export const test = base.extend<{ changeSite: (change: Record<string, unknown>) => Promise<void> }>({
  changeSite: async ({ admin, otherPage }, provide) => {
    const before = await ask<Record<string, unknown>>(admin.token, `{ it: site { ${settings} } }`, {});
    const change = (input: object): Promise<void> => mutate(admin, "updateSite", "UpdateSiteInput", input);
    await provide(change);
    await change(before);
    await otherPage.context().clearCookies();
    const { name, description, language, signUp, signUpQuestion } = before;
    await openWithSite(otherPage, "/rules", { name, description, language, signUp, signUpQuestion });
  },
});
