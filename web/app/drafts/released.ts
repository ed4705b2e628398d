import { browserStorage } from "../storage";
import type { Draft } from "./store";

/** How the first release kept a draft, under `draft:USER:EDITOR`. */
interface ReleasedDraft {
  title: string;
  body: string;
  images: string;
  idempotencyKey: string;
  version: number;
}

/** Converts the drafts that the first release left in this browser. Each is removed once `keep` has stored it. */
export function adoptReleasedDrafts(keep: (draft: Draft) => boolean): void {
  for (const storageKey of browserStorage.keys("draft:")) {
    const old = browserStorage.get(storageKey) as ReleasedDraft | null;
    if (typeof old?.body !== "string") continue;
    const [, user = "", kind = "", target = ""] = storageKey.split(":");
    const { title, body, images, idempotencyKey: key, version } = old;
    const isArticle = kind === "article" || (kind === "edit" && target.startsWith("a_"));
    const fields: Draft["fields"] = isArticle ? { title, body, images } : { body };
    const paths: Partial<Record<string, string>> = {
      short: "/home", article: `/new?board=${target}`, comment: `/a/${target}`, reply: `/c/${target}`, edit: isArticle ? `/a/${target}/edit` : `/c/${target}`,
    };
    const draft: Draft = {
      id: key, user, key, version, fields, base: {}, changedAt: Date.now(),
      editor: target ? `${kind}:${target}` : kind,
      path: paths[kind] ?? "/",
      // It did not note whether it had sent a draft.
      tries: kind === "edit" ? [] : [fields],
    };
    if (!(title + body + images).trim() || keep(draft)) browserStorage.set(storageKey, null);
  }
}
