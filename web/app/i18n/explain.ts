import { detailsOf } from "../api/errors";
import type { Messages } from "./en";

type Sentences = Partial<Record<string, string | ((amount: string) => string)>>;

/** A sentence for an error: the one for its reason in its field, or its reason, or else its code. Never the server's message. */
export function explain(t: Messages, error: unknown): string {
  const { reason, field = "", code = "", limit, retryAfterSeconds } = detailsOf(error);
  const sentences: Sentences = t.errors;
  const sentence = sentences[`${reason} ${field}`] ?? sentences[reason] ?? sentences[code] ?? t.errors.BUG;
  return typeof sentence === "string" ? sentence : sentence((retryAfterSeconds ?? limit ?? 1).toLocaleString("en"));
}
