import { type ReactNode, useState } from "react";
import { type Send, useAction } from "../api/query";
import { Form, Submit } from "./form";
import { type Explanations, Problem } from "./states";

interface Props {
  save: (send: Send, valueOf: (name: string) => string) => Promise<unknown>;
  submitLabel: string;
  /** Shown after a save, until the next change. */
  done: string;
  /** Empties the fields after a save. */
  resets?: boolean;
  particular?: Explanations;
  children: ReactNode;
}

/** A form that stays on the screen, and says how its save went. */
export function SavingForm({ save, submitLabel, done, resets, particular, children }: Props): ReactNode {
  const { run, busy, error } = useAction();
  const [saved, setSaved] = useState(false);
  return (
    <Form
      onChange={() => { setSaved(false); }}
      onSubmit={(valueOf, form) => {
        run(async (send) => {
          setSaved(false);
          await save(send, valueOf);
          if (resets) form.reset();
          setSaved(true);
        });
      }}
    >
      {children}
      <Problem error={error} particular={particular} />
      <div className="buttons">
        <span className="meta" role="status">{saved && done}</span>
        <Submit busy={busy}>{submitLabel}</Submit>
      </div>
    </Form>
  );
}
