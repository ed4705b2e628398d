/** A ref for what appears in the place of the control that had the keyboard's focus. */
export function takeFocus(element: HTMLElement | null): void {
  element?.focus();
}
