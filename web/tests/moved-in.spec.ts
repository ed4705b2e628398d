import { expect, test } from "./support/fixtures";
import { main } from "./support/screen";
import { importSite } from "./support/server";

// The hash is bcrypt's, of "old password".
const forum = {
  "users.csv": "id,handle,password_hash\n1,minji,$2y$05$abcdefghijklmnopqrstuuVMJuoYvK8M0I1b5rQJi2HZUjQt/fvgC\n",
  "boards.csv": "id,name,readers\n1,Free,everyone\n2,Inner,members\n",
  "articles.csv": "id,board_id,author_name,title,body,created_at,old_url\n1,1,<b>Passer-by</b>,First snow,It fell,2004-12-01,/bbs/board.php?wr_id=1\n" +
    "2,2,,Inside,For members,2005-01-01,/bbs/board.php?wr_id=2\n",
  "comments.csv": "id,article_id,author_name,body,created_at\n1,1,A neighbour,So it did,2004-12-02\n",
};

test("old links lead to their articles, and a member's once they have signed in with their old password", async ({ browser }) => {
  // The usual page may ask only the first site.
  const [site, page] = await Promise.all([importSite(forum), browser.newPage()]);
  try {
    await page.goto(`${site.address}/bbs/board.php?page=2&wr_id=1`);
    await expect(page).toHaveURL(/\/a\/a_\w+$/);
    await expect(main(page).getByRole("heading", { name: "First snow" })).toBeVisible();
    await expect(main(page).locator(".guest-name")).toHaveText(["<b>Passer-by</b>", "A neighbour"]);
    await expect(main(page).locator("time").first()).toContainText("2004");

    await page.goto(`${site.address}/bbs/board.php?wr_id=2`);
    await expect(page).toHaveTitle(/Nothing is here/);
    await page.getByRole("banner").getByRole("link", { name: "Sign in" }).click();
    await page.getByLabel("Handle").fill("minji");
    await page.getByLabel("Password", { exact: true }).fill("old password");
    await page.keyboard.press("Enter");
    await expect(main(page).getByRole("heading", { name: "Inside" })).toBeVisible();
  } finally {
    await page.close();
    await site.stop();
  }
});
