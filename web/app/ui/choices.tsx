import { type ComponentProps, type ReactNode, useId } from "react";
import { Field } from "./Form";

interface SelectProps extends ComponentProps<"select"> {
  name: string;
  label: string;
  hint?: string;
  /** The label of each value. */
  options: [value: string, label: string][];
}

export function Select({ name, label, hint, options, ...props }: SelectProps): ReactNode {
  return (
    <Field {...{ name, label, hint }}>
      {(control) => <select {...control} {...props}>{options.map(([value, text]) => <option key={value} value={value}>{text}</option>)}</select>}
    </Field>
  );
}

/** A checkbox, or with `type` a radio button. */
export function Check({ label, hint, ...props }: { label: string; hint?: string } & ComponentProps<"input">): ReactNode {
  const id = useId();
  return (
    <label className="check">
      <input type="checkbox" aria-labelledby={id} aria-describedby={hint && `${id}-hint`} {...props} />
      <span><span id={id}>{label}</span>{hint && <small id={`${id}-hint`}>{hint}</small>}</span>
    </label>
  );
}
