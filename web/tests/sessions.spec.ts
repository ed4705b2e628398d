import { expect, test } from "./support/fixtures";
import { ask, Member, password } from "./support/member";
import { dialog } from "./support/moderation";
import { holderOf } from "./support/people";
import { agree, button, field, heading, openAs } from "./support/screen";

test("another device is signed out, and this one stays", async ({ page, ana }) => {
  const elsewhere = await Member.signIn(ana.handle);
  await openAs(page, ana, "/settings/sessions");
  const rows = page.getByRole("region", { name: "Where you are signed in" }).getByRole("listitem");
  await expect(rows).toHaveText([/This device/, /Sign out$/]);
  await rows.getByRole("button").click();
  await expect(rows).toHaveText([/This device/]);
  await expect(heading(page, "Where you are signed in")).toBeFocused();
  await expect.poll(() => holderOf(elsewhere.token)).toBeUndefined();
  expect(await holderOf(ana.token)).toBe(ana.handle);
});

test("an API token is shown once, does what it was made for, and is revoked", async ({ page, ana, article }) => {
  await openAs(page, ana, "/settings/sessions");
  await button(page, "New token").click();
  await field(page, "Name").fill("Feed reader");
  await field(page, "Read-only").check();
  await field(page, "Password").fill("not the password");
  await agree(page, "Create token");
  await expect(field(page, "Password")).toHaveAccessibleDescription(/not your current password/);
  await field(page, "Password").fill(password);
  await agree(page, "Create token");
  await expect(field(dialog(page), "Token")).toBeFocused();
  const token = await field(dialog(page), "Token").inputValue();
  expect(await holderOf(token)).toBe(ana.handle);
  await expect(ask(token, "mutation($id: ID!) { it: likeArticle(articleId: $id) { __typename } }", { id: article })).rejects.toThrow("READ_ONLY");

  await agree(page, "Close");
  await expect(button(page, "New token")).toBeFocused();
  await expect(page.getByRole("region", { name: "API tokens" }).getByRole("listitem")).toHaveText([/^Feed readerRead-only.*Expires/]);
  await button(page, "Revoke Feed reader").click();
  await agree(page, "Revoke");
  await expect(page.getByText("You have no tokens.")).toBeVisible();
  await expect.poll(() => holderOf(token)).toBeUndefined();
});
