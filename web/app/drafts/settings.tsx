// A draft holds only text. These give a DraftForm its other kinds of values.

import type { ReactNode } from "react";
import { fault } from "../api/errors";
import { Check } from "../ui/choices";
import type { Bind } from "./DraftForm";

export function textOfFlag(isOn: boolean | null): string {
  return isOn ? "✓" : "";
}

export function flagOf(text: string | undefined): boolean | undefined {
  return text === undefined ? undefined : text !== "";
}

export function Flag({ value, onChange, ...props }: { label: string; hint?: string } & ReturnType<Bind>): ReactNode {
  return <Check {...props} checked={flagOf(value)} onChange={({ target }) => { onChange({ target: { value: textOfFlag(target.checked) } }); }} />;
}

export function numberOf(text: string | undefined, field: string): number | undefined {
  if (text !== undefined && !/^-?\d{1,9}$/.test(text.trim())) throw fault("NOT_A_NUMBER", field);
  return text === undefined ? undefined : Number(text);
}

export function linesOf(text: string | undefined): string[] | undefined {
  return text?.split("\n").map((line) => line.trim()).filter(Boolean);
}
