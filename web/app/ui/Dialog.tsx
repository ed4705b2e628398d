import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { useText } from "../i18n";
import { Store, useStore } from "../store";
import { Button } from "./Button";

interface Props {
  title: string;
  /** A drawer comes in from the side, and a tap beside it closes it. A viewer fills the screen. */
  kind?: "dialog" | "drawer" | "viewer";
  onClose: () => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. The browser keeps the focus in it, and gives that back. */
export function Dialog({ title, kind = "dialog", onClose, onKeyDown, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog} className={kind} aria-labelledby={id} onCancel={onClose} onKeyDown={onKeyDown}
      onClick={({ target, currentTarget }) => { if (kind === "drawer" && target === currentTarget) onClose(); }}
    >
      <div>
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

interface Question {
  title: string;
  text: string;
  /** The button that goes ahead. */
  action: string;
  cancel?: string;
}

const asked = new Store<(Question & { answer: (agreed: boolean) => void }) | null>(null);

/** Asks before something that cannot be undone. */
export function confirm(question: Question): Promise<boolean> {
  asked.get()?.answer(false);
  return new Promise((resolve) => {
    asked.set({
      ...question,
      answer: (agreed) => {
        asked.set(null);
        // By then the dialog has closed, and the caller may move the focus.
        setTimeout(resolve, 0, agreed);
      },
    });
  });
}

export function Confirmations(): ReactNode {
  const t = useText();
  const question = useStore(asked);
  // A question was put to one user, and the next must not answer it.
  useLayoutEffect(() => () => asked.get()?.answer(false), []);
  return question && (
    <Dialog title={question.title} onClose={() => { question.answer(false); }}>
      <p>{question.text}</p>
      <div className="buttons">
        <Button onPress={() => { question.answer(false); }}>{question.cancel ?? t.cancel}</Button>
        <Button className="danger" onPress={() => { question.answer(true); }}>{question.action}</Button>
      </div>
    </Dialog>
  );
}
