import { type ReactNode, useEffect, useRef } from "react";
import { useAction } from "../api/write";
import { confirmDiscard, DraftNotices } from "../drafts/DraftNotices";
import type { Home } from "../drafts/store";
import { useDraft } from "../drafts/useDraft";
import { useText } from "../i18n";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Form, Submit, TextArea } from "../ui/Form";
import { toastError } from "../ui/Toast";

interface Props {
  title: string;
  submitLabel: string;
  /** What it does cannot be undone. */
  isDanger?: boolean;
  close: () => void;
  children?: ReactNode;
}

/** A dialog that closes once `submit` has succeeded, and shows why if it has not. */
export function FormDialog({ title, submitLabel, isDanger, close, submit, cancel = close, children }: Props & { submit: () => Promise<unknown>; cancel?: () => void }): ReactNode {
  const t = useText();
  const isOpen = useRef(true);
  const { run, busy, error } = useAction((failure) => { if (!isOpen.current) toastError(failure); });
  useEffect(() => {
    isOpen.current = true;
    return () => { isOpen.current = false; };
  }, []);
  return (
    <Dialog title={title} onClose={close}>
      <Form error={error} onSubmit={() => { run(() => submit().then(close)); }}>
        {children}
        <div className="buttons">
          <Button busy={busy} onPress={cancel}>{t.cancel}</Button>
          <Submit busy={busy} isDanger={isDanger}>{submitLabel}</Submit>
        </div>
      </Form>
    </Dialog>
  );
}

interface NoteProps extends Props {
  home: Home;
  /** `name` is the API's, so that a refusal is shown beside the box. */
  note: { name: string; label: string; hint: string };
  submit: (note: string | null) => Promise<unknown>;
}

/** A FormDialog that ends in a box for words of one's own, which are kept as a draft. */
export function NoteDialog({ home, note, submit, children, ...props }: NoteProps): ReactNode {
  const t = useText();
  const handle = useDraft(home, { note: "" });
  const cancel = async (): Promise<void> => {
    if (handle.isChanged && !(await confirmDiscard(t))) return;
    handle.discard();
    props.close();
  };
  return (
    <FormDialog {...props} cancel={() => void cancel()} submit={() => handle.submit(() => submit(handle.values.note.trim() || null))}>
      {children}
      <DraftNotices handle={handle} />
      <TextArea {...note} rows={2} readOnly={handle.isSending} value={handle.values.note} onChange={({ target }) => { handle.change("note", target.value); }} />
    </FormDialog>
  );
}
