import { type MouseEvent, type ReactNode, useLayoutEffect, useRef } from "react";
import { useNavigate } from "react-router";
import { useText } from "../i18n";
import type { Messages } from "../i18n/en";
import { type Image, isTall, shapeOf, viewImage } from "./Images";

/** The one place where the server's text becomes markup. It takes only `bodyHtml` and `renderMarkdown`, which are safe. */
export function Markdown({ html }: { html: string }): ReactNode {
  const t = useText();
  const navigate = useNavigate();
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!root.current) return;
    root.current.innerHTML = html;
    adapt(root.current);
    adaptImages(root.current, t);
  }, [html, t]);
  // A mention opens its profile as the app's own links do, without a full load.
  const followMention = (event: MouseEvent): void => {
    const path = (event.target as Element).closest('a[href^="/u/"]')?.getAttribute("href");
    if (!path || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    void navigate(path);
  };
  return <div className="markdown" ref={root} onClick={followMention} />;
}

function adapt(root: HTMLElement): void {
  // `auto` passes over children that have a direction of their own, so a quote's first paragraph gets none.
  for (const block of root.querySelectorAll<HTMLElement>(":scope > :not(pre), :is(li, p):not(:first-child), td, th")) block.dir = "auto";
  // The keyboard can scroll only what it can reach.
  for (const wide of root.querySelectorAll<HTMLElement>("pre, table")) wide.tabIndex = 0;
  // A task list's boxes come with no names, and a screen reader needs them.
  for (const box of root.querySelectorAll("input")) box.ariaLabel = box.parentElement?.textContent.trim() ?? null;
}

function imageOf(element: HTMLImageElement): Image {
  return { url: element.src, alt: element.alt || null, width: Number(element.getAttribute("width")), height: Number(element.getAttribute("height")) };
}

function adaptImages(root: HTMLElement, t: Messages): void {
  const elements = [...root.querySelectorAll("img")];
  // One that its writer made a link stays that link.
  const unlinked = elements.filter((element) => !element.closest("a"));
  for (const element of elements) {
    const image = imageOf(element);
    const shape = shapeOf(image);
    element.className = ["picture", shape && "sized", isTall(image) && "tall"].filter(Boolean).join(" ");
    element.loading = "lazy";
    for (const [name, value] of Object.entries(shape ?? {})) element.style.setProperty(name, value);
    element.addEventListener("error", () => {
      const note = Object.assign(document.createElement("span"), { className: "picture dead", textContent: `${t.deadImage} ${image.alt ?? image.url}` });
      (element.closest(".enlarges") ?? element).replaceWith(note);
    });
  }
  for (const [index, element] of unlinked.entries()) {
    const link = Object.assign(document.createElement("a"), {
      className: "enlarges", href: element.src, target: "_blank", rel: "ugc nofollow noreferrer", ariaLabel: element.alt || t.openImage, ariaHasPopup: "dialog",
    });
    link.addEventListener("click", (event) => { viewImage(event, unlinked.map(imageOf), index); });
    element.replaceWith(link);
    link.append(element);
  }
}
