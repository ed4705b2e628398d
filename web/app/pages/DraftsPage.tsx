import type { ReactNode } from "react";
import { Link } from "react-router";
import { confirmDiscard, DraftText } from "../drafts/DraftNotices";
import { choose, type Draft, remove } from "../drafts/store";
import { useDrafts } from "../drafts/useDraft";
import { useText } from "../i18n";
import { Button } from "../ui/Button";
import { Empty, useTitle } from "../ui/states";
import { Time } from "../ui/Time";

export function DraftsPage(): ReactNode {
  const t = useText();
  const drafts = useDrafts();
  const kinds: Partial<Record<string, string>> = t.draftKinds;
  useTitle(t.drafts);
  const discard = async (draft: Draft): Promise<void> => {
    if (!(await confirmDiscard(t))) return;
    document.getElementById("main")?.focus({ preventScroll: true });
    remove(draft);
  };
  return (
    <>
      <header className="page-heading"><div><h1>{t.drafts}</h1><p>{t.draftsHint}</p></div></header>
      {drafts.length === 0 && <div className="panel"><Empty title={t.noDrafts} /></div>}
      {drafts.map((draft) => (
        <article key={draft.id} className="panel padded stack close" data-place={draft.id}>
          <div className="meta">
            <span className="tag">{kinds[draft.editor.split(":")[0] ?? ""]}</span>
            <bdi>{draft.about}</bdi>
            <Time at={new Date(draft.changedAt).toISOString()} />
          </div>
          <DraftText draft={draft} />
          <div className="buttons">
            <Button className="quiet" onPress={() => void discard(draft)}>{t.discard}</Button>
            <Link className="button" to={draft.path} onClick={() => { choose(draft); }}>{t.continue}</Link>
          </div>
        </article>
      ))}
    </>
  );
}
