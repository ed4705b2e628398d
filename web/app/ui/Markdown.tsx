import { type ReactNode, useLayoutEffect, useRef } from "react";

/** The one place where the server's text becomes markup. It takes only `bodyHtml` and `renderMarkdown`, which are safe. */
export function Markdown({ html }: { html: string }): ReactNode {
  const root = useRef<HTMLDivElement>(null);
  // A task list's boxes come with no names, and a screen reader needs them.
  useLayoutEffect(() => {
    for (const box of root.current?.querySelectorAll("input") ?? []) box.ariaLabel = box.parentElement?.textContent.trim() ?? null;
  });
  return <div className="markdown" dir="auto" ref={root} dangerouslySetInnerHTML={{ __html: html }} />;
}
