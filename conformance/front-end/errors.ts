import { CombinedGraphQLErrors } from "@apollo/client";

interface Refusal {
  reason: string;
  field?: string;
  limit: number;
  retryAfterSeconds: number;
}

const sentences: Partial<Record<string, (refusal: Refusal) => string>> = {
  BLANK: () => "Please write something.",
  TOO_LONG: ({ limit }) => `Please keep this to ${limit} characters.`,
  SIGNED_OUT: () => "Please sign in.",
  TOO_OFTEN: ({ retryAfterSeconds }) => `Please wait ${retryAfterSeconds} seconds.`,
};

export function explain(error: unknown): { text: string; field?: string } {
  const first = CombinedGraphQLErrors.is(error) ? error.errors[0] : undefined;
  if (!first) return { text: "The site cannot be reached." };
  const refusal = first.extensions as unknown as Refusal;
  return { text: sentences[refusal.reason]?.(refusal) ?? first.message, field: refusal.field };
}
