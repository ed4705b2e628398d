// The words of the tray, the viewer and the pictures in settings, apart from `i18n` so that they are loaded with those.

import { detailsOf, reasonOf } from "../../api/errors";
import { useLanguage } from "../../i18n";
import type { Messages } from "../../i18n/en";
import { explain } from "../../i18n/explain";
import { en, type PhotoMessages } from "./en";
import { ko } from "./ko";

export function usePhotoText(): PhotoMessages {
  return { en, ko }[useLanguage().language];
}

/** `explain`, with the reasons that only an upload has. */
export function explainUpload(t: Messages, p: PhotoMessages, error: unknown): string {
  const { reason, format, limit = 0 } = detailsOf(error);
  const sentences: Partial<Record<string, string>> = {
    UNSUPPORTED_FORMAT: p.wrongFormat(format),
    REQUEST_TOO_LARGE: p.tooManyBytes(String(Math.floor(limit / 2 ** 20))),
    TOO_LARGE_FOR_PROXY: p.tooLargeForProxy,
    TOO_MANY_PIXELS: p.tooManyPixels,
    DAMAGED_IMAGE: p.damaged,
    ALLOWANCE_USED: p.allowanceUsed,
    STORAGE_FULL: p.storeFull,
    NO_UPLOADS: p.takesNone,
  };
  return sentences[reason] ?? explain(t, error);
}

/** False if the fault is in the file itself. */
export function isWorthRetrying(error: unknown): boolean {
  return !["UNSUPPORTED_FORMAT", "REQUEST_TOO_LARGE", "TOO_LARGE_FOR_PROXY", "TOO_MANY_PIXELS", "DAMAGED_IMAGE"].includes(reasonOf(error));
}
