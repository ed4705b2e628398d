import { Eye, EyeOff } from "lucide-react";
import { type ComponentProps, createContext, type KeyboardEvent, type ReactNode, use, useId, useLayoutEffect, useRef, useState } from "react";
import { detailsOf, fault } from "../api/errors";
import { useText } from "../i18n";
import { explain } from "../i18n/explain";
import { IconButton } from "./Button";
import { Problem } from "./states";

/** The keyCode of a key that an input method took. Safari gives no other sign of it. */
const inputMethodKey = 229;

export function isComposing(event: KeyboardEvent | globalThis.KeyboardEvent): boolean {
  const native = "nativeEvent" in event ? event.nativeEvent : event;
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- see inputMethodKey
  return native.isComposing || native.keyCode === inputMethodKey;
}

function handleEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter") return;
  if (isComposing(event)) {
    // This Enter only finishes a Hangul syllable.
    if (event.target instanceof HTMLInputElement) event.preventDefault();
  } else if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }
}

const Trouble = createContext<{ error: unknown; field?: string }>({ error: undefined });

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  /** Why the last submit failed. It is shown beside the field whose `name` it has, or else at the form's end. */
  error: unknown;
  /** The name of the field for a reason, or for an input that the API calls something else. */
  fieldOf?: Partial<Record<string, string>>;
  onSubmit: () => void;
}

export function Form({ error: refusal, fieldOf = {}, onSubmit, children, ...props }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const [blank, setBlank] = useState<Error>();
  const [mended, setMended] = useState<unknown>();
  const [placed, setPlaced] = useState<unknown>();
  const latest = blank ?? refusal;
  const error = latest === mended ? undefined : latest;
  const { reason, field: input = "" } = detailsOf(error);
  const field = error ? (fieldOf[reason] ?? fieldOf[input] ?? input) : undefined;

  useLayoutEffect(() => {
    const control = form.current?.elements.namedItem(field ?? "");
    if (!(control instanceof HTMLElement)) return;
    control.focus();
    setPlaced(error);
  }, [error, field]);

  return (
    <form
      {...props} ref={form} noValidate onKeyDown={handleEnter}
      onInput={({ target }) => { if ((target as HTMLInputElement).name === field) setMended(error); }}
      onSubmit={(event) => {
        event.preventDefault();
        const empty = [...event.currentTarget.querySelectorAll<HTMLInputElement>("[required]")].find(({ value }) => !value);
        setBlank(empty && fault("BLANK", empty.name));
        if (!empty) onSubmit();
      }}
    >
      <Trouble value={{ error, field }}>{children}</Trouble>
      {placed !== error && <Problem error={error} />}
    </form>
  );
}

interface Labelled {
  name: string;
  label: string;
  /** Keeps the label for screen readers only, where a placeholder or the place itself says enough. */
  hideLabel?: boolean;
  hint?: string;
}

interface ControlProps {
  id: string;
  name: string;
  "aria-describedby"?: string;
  "aria-invalid": boolean;
}

/** A control with its label, its hint and its error. */
export function Field({ name, label, hideLabel, hint, children }: Labelled & { children: (props: ControlProps) => ReactNode }): ReactNode {
  const t = useText();
  const id = useId();
  const { error, field } = use(Trouble);
  const isInvalid = field === name;
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? "unseen" : undefined}>{label}</label>
      {children({ id, name, "aria-invalid": isInvalid, "aria-describedby": isInvalid || hint ? `${id}-note` : undefined })}
      {isInvalid && <p id={`${id}-note`} className="field-error" role="alert">{explain(t, error)}</p>}
      {!isInvalid && hint && <small id={`${id}-note`}>{hint}</small>}
    </div>
  );
}

export function Input({ name, label, hideLabel, hint, ...props }: Labelled & ComponentProps<"input">): ReactNode {
  return <Field {...{ name, label, hideLabel, hint }}>{(control) => <input {...control} {...props} />}</Field>;
}

export function TextArea({ name, label, hideLabel, hint, ...props }: Labelled & ComponentProps<"textarea">): ReactNode {
  return <Field {...{ name, label, hideLabel, hint }}>{(control) => <textarea dir="auto" {...control} {...props} />}</Field>;
}

export function Password({ name, label, hint, ...props }: Labelled & ComponentProps<"input">): ReactNode {
  const t = useText();
  const [isShown, setShown] = useState(false);
  return (
    <Field {...{ name, label, hint }}>
      {(control) => (
        <div className="password">
          <input type={isShown ? "text" : "password"} required autoCapitalize="none" spellCheck={false} {...control} {...props} />
          <IconButton label={t.showPassword} aria-pressed={isShown} onClick={() => { setShown(!isShown); }}>{isShown ? <EyeOff /> : <Eye />}</IconButton>
        </div>
      )}
    </Field>
  );
}

/** It stays enabled while busy, since disabling it would drop the keyboard's focus. */
export function Submit({ busy, isDanger, children }: { busy: boolean; isDanger?: boolean; children: ReactNode }): ReactNode {
  return <button type="submit" className={isDanger ? "danger" : "primary"} aria-disabled={busy}>{children}</button>;
}
