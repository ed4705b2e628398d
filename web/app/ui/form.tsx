import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from "react";

/** The keyCode of a key that an input method took. Safari gives no other sign of it. */
const inputMethodKey = 229;

function handleEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter") return;
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- see inputMethodKey
  const isComposing = event.nativeEvent.isComposing || event.keyCode === inputMethodKey;
  if (isComposing) {
    // This Enter only finishes a Hangul syllable.
    if (event.target instanceof HTMLInputElement) event.preventDefault();
  } else if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }
}

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  onSubmit: (valueOf: (name: string) => string, form: HTMLFormElement) => void;
}

export function Form({ onSubmit, ...props }: FormProps): ReactNode {
  return (
    <form
      {...props}
      onKeyDown={handleEnter}
      onSubmit={(event) => {
        event.preventDefault();
        const values = new FormData(event.currentTarget);
        onSubmit((name) => values.get(name) as string, event.currentTarget);
      }}
    />
  );
}

interface Labelled {
  label: string;
  hint?: string;
}

function Field({ label, hint, control }: Labelled & { control: (ids: { id: string; "aria-describedby"?: string }) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Input({ label, hint, ...props }: Labelled & ComponentProps<"input">): ReactNode {
  return <Field label={label} hint={hint} control={(ids) => <input {...ids} {...props} />} />;
}

export function TextArea({ label, hint, ...props }: Labelled & ComponentProps<"textarea">): ReactNode {
  return <Field label={label} hint={hint} control={(ids) => <textarea {...ids} {...props} />} />;
}

/** It stays enabled while busy, since disabling it would drop the keyboard's focus. */
export function Submit({ busy, children }: { busy: boolean; children: ReactNode }): ReactNode {
  return <button type="submit" className="primary" aria-disabled={busy}>{children}</button>;
}
