import type { CSSProperties } from "react";

/** Sets `--hue` to the one that this name always gets. */
export function hueOf(name: string): CSSProperties {
  return { "--hue": Array.from(name).reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7) } as CSSProperties;
}
