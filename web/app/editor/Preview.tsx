import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import type { Fields } from "../drafts/store";
import { useText } from "../i18n";
import { Images } from "../ui/Images";
import { Markdown } from "../ui/Markdown";
import { Pending } from "../ui/states";
import { readyImages } from "./images";

const Render = graphql(`query Render($body: String!) { renderMarkdown(body: $body) }`);

/** The server renders it, so it is exactly what readers will see. */
export function Preview({ fields: { title, body = "", images } }: { fields: Fields }): ReactNode {
  const t = useText();
  const query = useRead(Render, { body }, { fresh: true });
  return (
    <div className="preview stack">
      {title && <h2 className="title" dir="auto">{title}</h2>}
      {query.data ? <Markdown html={query.data.renderMarkdown ?? ""} /> : <Pending query={query} />}
      {query.data && !body.trim() && <p className="meta">{t.nothingToPreview}</p>}
      <Images images={readyImages(images)} />
    </div>
  );
}
