import * as Toast from "@radix-ui/react-toast";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { currentText, useText } from "../i18n";
import { explain } from "../i18n/explain";
import { Store, useStore } from "../store";

interface Message {
  id: number;
  text: string;
  action?: { label: string; run: () => void };
  /** In milliseconds, if not the usual. */
  duration?: number;
  /** Shown below the text. */
  detail?: ReactNode;
}

const maxShown = 3;
const usualDuration = 8000;

const messages = new Store<readonly Message[]>([]);
let lastId = 0;

/** Tells of something that has no place on the page, such as the end of work that the user has walked away from. */
export function toast(text: string, action?: Message["action"], more?: Pick<Message, "duration" | "detail">): void {
  messages.set([...messages.get().filter((other) => other.text !== text), { id: ++lastId, text, action, ...more }].slice(-maxShown));
}

export function toastError(error: unknown): void {
  toast(explain(currentText(), error));
}

export function Toasts(): ReactNode {
  const t = useText();
  return (
    <Toast.Provider duration={usualDuration} label={t.notice}>
      {useStore(messages).map(({ id, text, action, duration, detail }) => (
        <Toast.Root key={id} className="toast" duration={duration} onOpenChange={() => { messages.set(messages.get().filter((other) => other.id !== id)); }}>
          <Toast.Description>{text}{detail}</Toast.Description>
          {action && <Toast.Action className="quiet" altText={action.label} onClick={action.run}>{action.label}</Toast.Action>}
          <Toast.Close className="icon" aria-label={t.close}><X /></Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="toasts" label={`${t.notice} ({hotkey})`} />
    </Toast.Provider>
  );
}
