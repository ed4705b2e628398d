import { expect, test } from "./support/fixtures";
import { recordRequests } from "./support/network";
import { attachmentsOf, expectLoaded, holdUploads, pick, pickWith, png, transfer, tray } from "./support/photos";
import { agree, alert, button, cards, choose, comments, field, heading, link, openAs, side, toast } from "./support/screen";

test("photos are picked together, described, outlive a reload, and are posted in their order", async ({ page, ana, board }) => {
  const nextUpload = await holdUploads(page);
  await openAs(page, ana, `/b/${board.slug}/new`);
  await field(page, "Text").fill("From the plot.");
  await expect(page.locator("input[type=file]")).toHaveAttribute("accept", "image/jpeg,image/png,image/gif,image/webp");
  await pick(page, png("a.png", 100), png("b.png", 200), png("c.png", 300));
  await expect(page.getByRole("progressbar")).toHaveCount(3);
  await expectLoaded(tray(page).first().locator("img"), 100);
  await field(page, "Description of photo 1").fill("Beans");
  await field(page, "Description of photo 1").press("Enter");

  // Two go at once, and the third overtakes one of them.
  const slow = await nextUpload();
  await (await nextUpload()).continue();
  await (await nextUpload()).continue();
  await expect(page.getByRole("progressbar")).toHaveCount(1);
  await slow.continue();
  await expect(page.getByRole("status").filter({ hasText: "The photos are uploaded." })).toBeAttached();
  await expect(field(page, "Description of photo 1")).toBeFocused();
  await page.keyboard.type(" in June");

  await page.reload();
  await expect(field(page, "Description of photo 1")).toHaveValue("Beans in June");
  await expectLoaded(tray(page).last().locator("img"), 300);
  await button(page, "Post").click();
  await expectLoaded(page.getByRole("article").getByAltText("Beans in June"), 100);
  const id = page.url().split("/").at(-1) ?? "";
  expect(await attachmentsOf(ana, id)).toEqual([{ width: 100, alt: "Beans in June" }, { width: 200, alt: null }, { width: 300, alt: null }]);

  await choose(page.getByRole("article"), "Edit");
  await button(page, "Remove photo 2").click();
  await expect(button(page, "Add photos")).toBeFocused();
  await button(page, "Save").click();
  await expect(page.getByRole("article").locator(".picture")).toHaveCount(2);
  expect(await attachmentsOf(ana, id)).toMatchObject([{ width: 100 }, { width: 300 }]);
});

test("a comment takes photos that are pasted and dropped, and its edit has them back", async ({ page, ana, article }) => {
  const description = "A [ripe] *one* <b> & \\";
  await openAs(page, ana, `/a/${article}`);
  await expect(button(page, "Add photos")).toBeVisible();
  const box = field(page, "Your comment");
  expect(await transfer(box, "paste", [png("cells.png")], { "text/plain": "1 2", "text/html": "<table></table>" }), "a spreadsheet's cells are text").toBe(false);
  await transfer(box, "paste", [png("pasted.png", 100)]);
  await field(page, "Description of photo 1").fill(description);
  expect(await transfer(box, "dragover", [png("dropped.png")])).toBe(true);
  await expect(page.locator(".editor")).toHaveAttribute("data-drop", "Drop photos here");
  await transfer(box, "drop", [png("dropped.png", 200)]);
  await expect(page.locator("[data-drop]")).toHaveCount(0);
  await expect(page.getByText("The photos are uploaded.")).toBeAttached();
  await page.getByRole("tab", { name: "Preview" }).click();
  await expectLoaded(page.locator(".preview").getByAltText(description), 100);
  await button(page, "Comment").click();
  await expectLoaded(comments(page).getByAltText(description), 100);
  await expect(comments(page).locator(".picture")).toHaveCount(2);
  await expect(tray(page)).toHaveCount(0);

  await choose(comments(page), "Edit");
  await expect(field(comments(page), "Description of photo 1")).toHaveValue(description);
  await expect(field(comments(page), "Your comment")).toHaveValue("");
  await field(comments(page), "Your comment").fill("Look.");
  await button(page, "Remove photo 1").click();
  await button(page, "Save").click();
  await expect(comments(page).locator(".markdown")).toHaveText("Look.");
  await expectLoaded(comments(page).locator(".picture"), 200);
});

test("an upload shows how far it is", async ({ page, context, ana }) => {
  await openAs(page, ana, "/home");
  await expect(button(page, "Add photos")).toBeVisible();
  const network = await context.newCDPSession(page);
  const limitTo = (uploadThroughput: number): Promise<unknown> => network.send("Network.emulateNetworkConditions", { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput });
  await network.send("Network.enable");
  await limitTo(20_000);
  await pick(page, png("large.png", 1000, 1000, true));
  await expect.poll(() => field(page, "Upload of photo 1").evaluate(({ position }: HTMLProgressElement) => position)).toBeGreaterThan(0);
  await limitTo(-1);
  await field(page, "What is on your mind?").fill("Static");
  await button(page, "Post").click();
  await expectLoaded(cards(page).locator(".picture"), 480);
});

test("posting waits for its photos, and stops if one fails or is cancelled", async ({ page, ana, board }) => {
  const sent = recordRequests(page, "CreateArticle");
  const nextUpload = await holdUploads(page);
  await openAs(page, ana, `/b/${board.slug}/new`);
  await field(page, "Title (optional)").fill("Patience");
  await field(page, "Text").fill("Wait for it.");
  const post = async (): Promise<void> => {
    await button(page, "Post").click();
    await expect(page.getByText("This will be sent as soon as its photos are uploaded.")).toBeVisible();
  };
  const refusal = alert(page).filter({ hasText: "Nothing was sent, as a photo had not been uploaded." });

  await pick(page, png("unwanted.png"));
  await nextUpload();
  await post();
  await Promise.all([page.waitForEvent("requestfailed", (request) => request.url().endsWith("/uploads")), button(page, "Cancel the upload of photo 1").click()]);
  await expect(refusal).toBeVisible();
  await expect(tray(page)).toHaveCount(0);

  await pick(page, png("wanted.png", 200));
  await post();
  await (await nextUpload()).abort();
  await expect(alert(tray(page))).toHaveText("wanted.png: The server could not be reached. Check your connection, and try again.");
  await expect(refusal).toBeVisible();

  await button(page, "Try photo 1 again").click();
  await post();
  expect(sent).toEqual([]);
  await (await nextUpload()).continue();
  await expect(heading(page, "Patience")).toBeVisible();
  await expectLoaded(page.getByRole("article").locator(".picture"), 200);
  expect(sent).toHaveLength(1);
});

test("an upload goes on into its draft on another page, and one that a reload cut off says so", async ({ page, ana, board }) => {
  const nextUpload = await holdUploads(page);
  await openAs(page, ana, `/b/${board.slug}/new`);
  await pick(page, png("first.png", 100));
  const first = await nextUpload();
  await side(page).getByRole("link", { name: "Drafts" }).click();
  await expect(heading(page, "Drafts")).toBeVisible();
  await first.continue();
  await expectLoaded(page.getByRole("article").locator(".picture"), 100);

  await link(page, "Continue").click();
  await pick(page, png("둘째 사진.png"));
  await nextUpload();
  const warnings: string[] = [];
  page.on("dialog", (dialog) => { warnings.push(dialog.type()); void dialog.accept(); });
  await page.reload();
  expect(warnings).toEqual(["beforeunload"]);
  await expect(alert(tray(page).last())).toHaveText("둘째 사진.png: The page was closed before this was uploaded. Remove it, and add it again.");

  // As the server does a day later.
  await page.route("/media/*", (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await expect(alert(tray(page).first())).toContainText("kept for only a day");

  await pick(page, png("third.png"));
  await nextUpload();
  await button(page, "Cancel").click();
  await Promise.all([page.waitForEvent("requestfailed", (request) => request.url().endsWith("/uploads")), agree(page, "Discard")]);
});

test("a file that cannot be taken says why, and too many are left out", async ({ page, ana, board }) => {
  const heic = Buffer.from("\0\0\0\x18ftypheic\0\0\0\0mif1heic".padEnd(200, "\0"), "latin1");
  const whole = png("cut.png", 100, 100, true);
  await openAs(page, ana, `/b/${board.slug}/new`);
  await pick(
    page,
    { name: "phone.jpg", mimeType: "image/jpeg", buffer: heic },
    { ...whole, buffer: whole.buffer.subarray(0, 2000) },
    { ...whole, name: "huge.png", buffer: Buffer.alloc((20 << 20) + 1) },
  );
  await expect(alert(tray(page))).toHaveText([
    "phone.jpg: This is HEIC, which cannot be uploaded. Use JPEG, PNG, GIF or WebP.",
    "cut.png: This image is damaged, and cannot be read.",
    "huge.png: Use a file of 20 MB or less.",
  ]);
  await expect(page.getByRole("button", { name: /again$/ })).toHaveCount(0);

  await holdUploads(page);
  await pick(page, ...Array.from({ length: 8 }, () => png("more.png")));
  await expect(tray(page)).toHaveCount(10);
  await expect(toast(page)).toContainText("A post can have 10 images");
});

test.describe("in Korean", () => {
  test.use({ locale: "ko-KR" });

  test("a syllable is composed whole while an upload ends", async ({ page, context, ana, article }) => {
    const nextUpload = await holdUploads(page);
    await openAs(page, ana, `/a/${article}`);
    const inputMethod = await context.newCDPSession(page);
    for (const [label, syllable] of [["댓글 내용", "한"], ["2번째 사진 설명", "해"]] as const) {
      await pickWith(button(page, "사진 추가"), png("사진.png"));
      await field(page, label).focus();
      await inputMethod.send("Input.imeSetComposition", { text: "ㅎ", selectionStart: 1, selectionEnd: 1 });
      await (await nextUpload()).continue();
      await expect(page.getByText("사진을 모두 올렸습니다.")).toBeAttached();
      await inputMethod.send("Input.insertText", { text: syllable });
      await expect(field(page, label)).toHaveValue(syllable);
    }
  });
});
