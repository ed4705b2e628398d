import { randomBytes } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";
import { expect, type Locator, type Page, type Route } from "@playwright/test";
import { ask, type Member } from "./member";
import { button } from "./screen";

export interface PickedFile {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

function chunk(type: string, data: Buffer): Buffer {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  whole.writeUInt32BE(data.length);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

/** A grey PNG. Noise does not compress, and so makes a large file. */
export function png(name: string, width = 120, height = 80, isNoise = false): PickedFile {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const rows = Array.from({ length: height }, (_, y) => [Buffer.of(0), isNoise ? randomBytes(width) : Buffer.alloc(width, (y * 255) / height)]);
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(Buffer.concat(rows.flat()))), chunk("IEND", Buffer.of())];
  return { name, mimeType: "image/png", buffer: Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]) };
}

/** Uploads without a browser, and returns the image's address. */
export async function uploadAs({ token }: Member, { name, buffer }: PickedFile): Promise<string> {
  const body = new FormData();
  body.append("file", new Blob([new Uint8Array(buffer)]), name);
  const response = await fetch(`${process.env.MADANG_TEST_SITE ?? ""}/uploads`, { method: "POST", headers: { Authorization: `Bearer ${token}` }, body });
  expect(response.status).toBe(201);
  return ((await response.json()) as { url: string }).url;
}

export async function attachmentsOf({ token }: Member, id: string): Promise<{ width: number | null; alt: string | null }[]> {
  return (await ask<{ attachments: [] }>(token, "query($id: ID!) { it: article(id: $id) { attachments { width alt } } }", { id })).attachments;
}

export const tray = (scope: Page | Locator): Locator => scope.getByRole("list", { name: "Photos" }).getByRole("listitem");

export async function pickWith(picker: Locator, ...files: PickedFile[]): Promise<void> {
  const [chooser] = await Promise.all([picker.page().waitForEvent("filechooser"), picker.click()]);
  await chooser.setFiles(files);
}

export function pick(page: Page, ...files: PickedFile[]): Promise<void> {
  return pickWith(button(page, "Add photos"), ...files);
}

/** Sends an element what the browser would for a paste, or a drag, of these files and texts. It returns whether the page took it. */
export function transfer(target: Locator, type: "paste" | "dragover" | "drop", files: PickedFile[], texts: Record<string, string> = {}): Promise<boolean> {
  const plain = files.map(({ buffer, ...file }) => ({ ...file, bytes: [...buffer] }));
  return target.evaluate((element, { type, plain, texts }) => {
    const data = new DataTransfer();
    for (const { name, mimeType, bytes } of plain) data.items.add(new File([new Uint8Array(bytes)], name, { type: mimeType }));
    for (const [format, text] of Object.entries(texts)) data.setData(format, text);
    const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    return !element.dispatchEvent(type === "paste" ? new ClipboardEvent(type, init) : new DragEvent(type, init));
  }, { type, plain, texts });
}

/** Keeps each upload waiting. What it returns gives the next one, for the test to continue or abort. */
export async function holdUploads(page: Page): Promise<() => Promise<Route>> {
  const held: Route[] = [];
  await page.route("/uploads", (route) => { held.push(route); });
  return async () => {
    await expect.poll(() => held.length).toBeGreaterThan(0);
    return held.shift() ?? Promise.reject(new Error("Two waited for one upload."));
  };
}

export async function expectLoaded(image: Locator, width: number): Promise<void> {
  await image.scrollIntoViewIfNeeded();
  await expect(image).toHaveJSProperty("naturalWidth", width);
}
