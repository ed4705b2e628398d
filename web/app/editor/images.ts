// A draft holds its images as text, one on each line: an address, and then perhaps a description.

import type { Fields } from "../drafts/store";
import { type Image, isUploaded } from "../ui/Images";

/** Begins what stands in for the address of a file that has not been uploaded yet. */
export const markPrefix = "upload:";

export function addressOn(line: string): string {
  return line.split(/\s/, 1).join("");
}

export function isMark(address: string): boolean {
  return address.startsWith(markPrefix);
}

export function parseImages(images = ""): Image[] {
  return images.split("\n").map((line) => line.trim()).filter(Boolean).map((line) => {
    const url = addressOn(line);
    return { url, alt: line.slice(url.length).trim() || null };
  });
}

/** Without those that are still on their way. */
export function readyImages(images: string | undefined): Image[] {
  return parseImages(images).filter(({ url }) => !isMark(url));
}

export function formatImages(images: Image[]): string {
  return images.map(({ url, alt }) => `${url} ${alt?.replaceAll("\n", " ") ?? ""}`.trim()).join("\n");
}

/** The lines of the writer's own photos, and the text of the rest, which link to other sites. */
export function partImages(images = ""): { photos: string[]; links: string } {
  const lines = images.split("\n");
  const isPhoto = (line: string): boolean => isUploaded(line) || isMark(line);
  return { photos: lines.filter(isPhoto), links: lines.filter((line) => !isPhoto(line)).join("\n") };
}

export function joinImages(photos: string[], links: string): string {
  return [...photos, links].filter(Boolean).join("\n");
}

function markdownOf({ url, alt }: Image): string {
  return `![${alt?.replace(/[\\[\]*_`<&~]/g, "\\$&") ?? ""}](${url})`;
}

/**
 * A comment has no attachments, so its photos are the last paragraphs of its body. They go there only as it is
 * sent: to change a text while it is being typed would move the caret, and break a Hangul syllable in two.
 */
export function bodyWithImages({ body = "", images }: Partial<Fields>): string {
  return [body, ...readyImages(images).map(markdownOf)].filter(Boolean).join("\n\n");
}

/** The reverse, for an edit. An image that bodyWithImages would write differently stays in the text. */
export function bodyAndImages(whole: string): { body: string; images: string } {
  const images: Image[] = [];
  for (let body = whole; ;) {
    const [paragraph = "", alt = "", url = ""] = /(?:^|\n\n)!\[(.*)\]\(([^\s()]+)\)$/.exec(body) ?? [];
    const image = { url, alt: alt.replace(/\\(.)/g, "$1").trim() };
    if (!isUploaded(url) || markdownOf(image) !== paragraph.trimStart()) return { body, images: formatImages(images) };
    images.unshift(image);
    body = body.slice(0, -paragraph.length);
  }
}
