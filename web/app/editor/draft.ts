import { useState } from "react";
import { useSession } from "../session";
import { recall, remember } from "../storage";

export interface Text {
  title: string;
  body: string;
  /** One on each line: an address, and then perhaps a description. */
  images: string;
}

export interface Draft extends Text {
  /** It stays with the draft until that is posted, so no retry, even after a reload, posts twice. */
  idempotencyKey: string;
  /** For an edit, the version that the text started from. */
  version: number;
}

export const blank = { title: "", body: "", images: "", version: 0 };

export function isSameText(a: Text, b: Text): boolean {
  return a.title.trim() === b.title.trim() && a.body === b.body && formatImages(parseImages(a.images)) === formatImages(parseImages(b.images));
}

export function newKey(): string {
  // randomUUID exists only on HTTPS.
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

interface DraftState {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
  discard: () => void;
}

/** Text that survives a reload. Each user has their own under each name. */
export function useDraft(name: string, start: Text & { version: number }): DraftState {
  const storageKey = `draft:${useSession().viewer?.id ?? ""}:${name}`;
  const fresh = (): Draft => ({ ...start, idempotencyKey: newKey() });
  const [draft, setDraft] = useState<Draft>(() => ({ ...fresh(), ...(recall(storageKey) as Draft | null) }));
  return {
    draft,
    change: (changes) => {
      setDraft((current) => {
        const changed = { ...current, ...changes };
        remember(storageKey, changed);
        return changed;
      });
    },
    discard: () => {
      remember(storageKey, null);
      setDraft(fresh());
    },
  };
}

interface Attachment {
  url: string;
  alt: string | null;
}

export function parseImages(images: string): Attachment[] {
  return images.split("\n").map((line) => line.trim()).filter(Boolean).map((line) => {
    const url = line.split(/\s/, 1).join("");
    return { url, alt: line.slice(url.length).trim() || null };
  });
}

export function formatImages(attachments: Attachment[]): string {
  return attachments.map(({ url, alt }) => `${url} ${alt?.replaceAll("\n", " ") ?? ""}`.trim()).join("\n");
}
