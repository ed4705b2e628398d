import { lazy, type ReactNode, type RefObject, Suspense } from "react";

export interface MentionProps {
  box: RefObject<HTMLTextAreaElement | null>;
}

// If the script cannot be loaded, the writer goes on without suggestions.
const MentionList = lazy(() => import("./MentionList").then(
  (loaded) => ({ default: loaded.MentionList }),
  () => ({ default: (): ReactNode => null }),
));

/** Suggests people as `@` is typed into the box. Its code is loaded at the first `@`. */
export function Mentions({ box, text }: MentionProps & { text: string | undefined }): ReactNode {
  return text?.includes("@") && <Suspense><MentionList box={box} /></Suspense>;
}
