import type { ReactNode } from "react";
import type { Fields } from "../drafts/store";
import { useText } from "../i18n";
import { Button } from "../ui/Button";
import { Notice } from "../ui/states";

interface Props {
  fields: string[];
  saved: Fields;
  replace: () => void;
}

/** The other version of each field that was changed in two places. No key saves over it: only this button does. */
export function Conflict({ fields, saved, replace }: Props): ReactNode {
  const t = useText();
  const labels: Fields = { title: t.title, body: t.body, images: t.images };
  return (
    <section className="conflict stack" aria-label={t.savedText}>
      <Notice kind="problem">{t.conflict}</Notice>
      {fields.map((field) => (
        <div key={field}>
          <p className="meta">{t.savedText} · {labels[field]}</p>
          <p className="plain-text" dir="auto" tabIndex={0}>{saved[field]}</p>
        </div>
      ))}
      <div className="buttons"><Button className="danger" onPress={replace}>{t.replaceSaved}</Button></div>
    </section>
  );
}
