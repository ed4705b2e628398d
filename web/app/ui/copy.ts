/** Copies a box's text, and returns whether it could. If not, the text is left selected. */
export async function copyFrom(box: HTMLInputElement | HTMLTextAreaElement | null): Promise<boolean> {
  box?.select();
  try {
    await navigator.clipboard.writeText(box?.value ?? "");
    return true;
  } catch {
    return false; // The clipboard exists only on HTTPS, and the browser may refuse it.
  }
}
