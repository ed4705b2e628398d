import type { Image } from "../ui/Images";

/** The editor has one image on each line: an address, and then perhaps a description. */
export function parseImages(images = ""): Image[] {
  return images.split("\n").map((line) => line.trim()).filter(Boolean).map((line) => {
    const url = line.split(/\s/, 1).join("");
    return { url, alt: line.slice(url.length).trim() || null };
  });
}

export function formatImages(images: Image[]): string {
  return images.map(({ url, alt }) => `${url} ${alt?.replaceAll("\n", " ") ?? ""}`.trim()).join("\n");
}
