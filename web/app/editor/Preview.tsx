import { type ReactNode, useEffect, useState } from "react";
import { useQuery } from "urql";
import { graphql } from "../api/graphql";
import { Images } from "../articles/Images";
import { useText } from "../i18n";
import { Markdown } from "../ui/Markdown";
import { Loading, Problem } from "../ui/states";
import { parseImages, type Text } from "./draft";

const Render = graphql(`query Render($body: String!) { renderMarkdown(body: $body) }`);

/** How long typing must pause before the preview follows it. */
const pause = 500;

/** The server renders it, so it is exactly what readers will see. */
export function Preview({ text }: { text: Text }): ReactNode {
  const t = useText();
  const [shown, setShown] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => { setShown(text); }, pause);
    return () => { clearTimeout(timer); };
  }, [text]);
  const [{ data, error }] = useQuery({ query: Render, variables: { body: shown.body } });
  return (
    <section className="preview" aria-label={t.preview}>
      {data || error ? <Markdown html={data?.renderMarkdown ?? ""} /> : <Loading />}
      <Images images={parseImages(shown.images).filter(({ url }) => url.startsWith("https://"))} />
      <Problem error={error} />
    </section>
  );
}
