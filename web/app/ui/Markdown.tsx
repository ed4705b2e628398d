import type { ReactNode } from "react";

/** The one place where the server's text becomes markup. It takes only `bodyHtml` and `renderMarkdown`, which are safe. */
export function Markdown({ html }: { html: string }): ReactNode {
  return <div className="markdown" dir="auto" dangerouslySetInnerHTML={{ __html: html }} />;
}
