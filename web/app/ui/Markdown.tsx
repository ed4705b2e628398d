import { type MouseEvent, type ReactNode, useLayoutEffect, useRef } from "react";
import { useNavigate } from "react-router";
import { useText } from "../i18n";

/** The one place where the server's text becomes markup. It takes only `bodyHtml` and `renderMarkdown`, which are safe. */
export function Markdown({ html }: { html: string }): ReactNode {
  const { deadImage } = useText();
  const navigate = useNavigate();
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!root.current) return;
    root.current.innerHTML = html;
    adapt(root.current, deadImage);
  }, [html, deadImage]);
  // A mention opens its profile as the app's own links do, without a full load.
  const followMention = (event: MouseEvent): void => {
    const path = (event.target as Element).closest('a[href^="/u/"]')?.getAttribute("href");
    if (!path || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    void navigate(path);
  };
  return <div className="markdown" ref={root} onClick={followMention} />;
}

function adapt(root: HTMLElement, deadImage: string): void {
  // `auto` passes over children that have a direction of their own, so a quote's first paragraph gets none.
  for (const block of root.querySelectorAll<HTMLElement>(":scope > :not(pre), :is(li, p):not(:first-child), td, th")) block.dir = "auto";
  // The keyboard can scroll only what it can reach.
  for (const wide of root.querySelectorAll<HTMLElement>("pre, table")) wide.tabIndex = 0;
  // A task list's boxes come with no names, and a screen reader needs them.
  for (const box of root.querySelectorAll("input")) box.ariaLabel = box.parentElement?.textContent.trim() ?? null;
  for (const image of root.querySelectorAll("img")) {
    image.addEventListener("error", () => {
      const note = Object.assign(document.createElement("span"), { className: "picture dead", textContent: `${deadImage} ${image.alt || image.src}` });
      image.replaceWith(note);
    });
    image.className = "picture";
  }
}
