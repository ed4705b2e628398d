import { type ReactNode, useState } from "react";
import { useAction } from "../api/write";
import { useText } from "../i18n";
import { Form, Submit } from "../ui/Form";
import { DraftNotices } from "./DraftNotices";
import { attempt } from "./sending";
import type { Fields, Home } from "./store";
import { changesOf, useDraft } from "./useDraft";

export type Bind = (field: string) => { name: string; value: string; onChange: (event: { target: { value: string } }) => void };

interface Props {
  home: Home;
  saved: Fields;
  /** It gets only the fields that the user changed, so it cannot revert what was changed elsewhere. */
  save: (changes: Partial<Fields>) => Promise<unknown>;
  submitLabel: string;
  fieldOf?: Partial<Fields>;
  /** More buttons, beside the one that saves. */
  buttons?: ReactNode;
  children: (bind: Bind) => ReactNode;
}

/** A form of settings. It stays on the screen, and says "Saved." only while it shows what is saved. */
export function DraftForm({ home, saved, save, submitLabel, fieldOf, buttons, children }: Props): ReactNode {
  const t = useText();
  const handle = useDraft(home, saved);
  const { run, error } = useAction();
  const [hasSaved, setHasSaved] = useState(false);
  const submit = (): void => {
    if (handle.isSending) return;
    setHasSaved(false);
    run(async () => {
      // After a try in doubt, what is saved is unknown, so all that was touched is sent.
      await handle.submit((draft) => attempt(draft, draft.fields, () => save(draft.tries.length > 0 ? draft.fields : changesOf(draft.fields, saved))));
      setHasSaved(true);
    });
  };
  return (
    <Form error={error} fieldOf={fieldOf} onSubmit={submit}>
      <DraftNotices handle={handle} />
      {children((name) => ({ name, value: handle.values[name] ?? "", onChange: ({ target }) => { handle.change(name, target.value); } }))}
      <div className="buttons">
        <span className="meta" role="status">{handle.isChanged ? t.notSavedYet : hasSaved && t.saved}</span>
        {buttons}
        <Submit busy={handle.isSending}>{submitLabel}</Submit>
      </div>
    </Form>
  );
}
