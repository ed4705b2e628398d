import type { ComponentProps, ReactNode } from "react";

interface Props extends Omit<ComponentProps<"button">, "onClick"> {
  onPress: () => void;
  /** It stays enabled while busy, since disabling it would drop the keyboard's focus. */
  busy?: boolean;
}

/** A button that takes a double click for one press. Otherwise the second click would undo the first. */
export function Button({ onPress, busy, ...props }: Props): ReactNode {
  return <button type="button" aria-disabled={busy} {...props} onClick={({ detail }) => { if (detail <= 1 && !busy) onPress(); }} />;
}

export function IconButton({ label, ...props }: { label: string } & ComponentProps<"button">): ReactNode {
  return <button type="button" className="icon" aria-label={label} title={label} {...props} />;
}
