import { type ReactNode, useState } from "react";
import { refusalOf, type Send, useAction } from "../api/query";
import { useText } from "../i18n";
import { Form, Input, Submit, TextArea } from "../ui/form";
import { Problem } from "../ui/states";
import { blank, type Draft, isSameText, newKey, type Text, useDraft } from "./draft";
import { Preview } from "./Preview";

type Saved = Text & { version: number };

interface Props {
  /** Names the draft. Give the Editor the same as its key. */
  name: string;
  label: string;
  submitLabel: string;
  /** An article has a title and images besides its body. */
  isArticle?: boolean;
  autoFocus?: boolean;
  /** For an edit: the text as it is saved, and a way to load it afresh. */
  editing?: { saved: Saved; reload: () => Promise<Saved | undefined> };
  submit: (send: Send, draft: Draft) => Promise<unknown>;
  /** Leaves the editor with nothing to save. With it, there is a button to cancel. */
  onClose?: () => void;
  /** More controls, beside the buttons. */
  children?: ReactNode;
}

/** Writes or edits an article or a comment. Whatever goes wrong, the text stays. */
export function Editor({ name, label, submitLabel, isArticle, autoFocus, editing, submit, onClose, children }: Props): ReactNode {
  const t = useText();
  const { draft, change, discard } = useDraft(name, editing?.saved ?? blank);
  const { run, busy, error } = useAction();
  const [previewing, setPreviewing] = useState(false);
  const [theirs, setTheirs] = useState<Saved>();

  const attempt = async (send: Send): Promise<void> => {
    try {
      // Only someone who is looking at the other text saves over it.
      await submit(send, { ...draft, version: theirs?.version ?? draft.version });
    } catch (failure) {
      if (refusalOf(failure)?.code !== "CONFLICT") throw failure;
      const latest = await editing?.reload();
      if (latest && isSameText(latest, draft)) {
        // It is an earlier try, whose answer was lost.
        onClose?.();
      } else {
        if (editing) setTheirs(latest);
        else change({ idempotencyKey: newKey() });
        throw failure;
      }
    }
    discard();
    setPreviewing(false);
  };
  const bind = (field: keyof Text): { value: string; onChange: (event: { target: { value: string } }) => void } => ({
    value: draft[field],
    onChange: (event) => { change({ [field]: event.target.value }); },
  });

  return (
    <Form className="editor" onSubmit={() => { run(attempt); }}>
      {isArticle && <Input label={t.title} dir="auto" readOnly={busy} {...bind("title")} />}
      <TextArea
        label={label} hint={isArticle ? t.markdownHint : undefined} rows={isArticle ? 12 : 3}
        dir="auto" required autoFocus={autoFocus} readOnly={busy} {...bind("body")}
      />
      {isArticle && <TextArea label={t.images} hint={t.imagesHint} rows={2} readOnly={busy} {...bind("images")} />}
      {previewing && <Preview text={draft} />}
      <Problem error={error} particular={{ CONFLICT: editing ? t.conflict : t.alreadyPosted }} />
      {theirs && (
        <TextArea label={t.savedText} rows={isArticle ? 12 : 3} readOnly value={[theirs.title, theirs.body, theirs.images].filter(Boolean).join("\n\n")} />
      )}
      <div className="buttons">
        {children}
        {onClose && <button type="button" onClick={() => { discard(); onClose(); }}>{t.cancel}</button>}
        <button type="button" aria-pressed={previewing} onClick={() => { setPreviewing(!previewing); }}>{t.preview}</button>
        <Submit busy={busy}>{theirs ? t.replaceSaved : submitLabel}</Submit>
      </div>
    </Form>
  );
}
