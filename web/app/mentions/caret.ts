const shapingStyles = ["font", "letter-spacing", "padding", "direction", "word-break", "overflow-wrap", "tab-size"];

/** Where a character of a text box is on the screen. No browser says, so this lays the text out again in a hidden copy. */
export function rectOfCharacter(box: HTMLTextAreaElement, index: number): DOMRect {
  const copy = Object.assign(document.createElement("div"), { className: "text-box-copy" });
  const character = Object.assign(document.createElement("span"), { textContent: box.value.charAt(index) });
  const style = getComputedStyle(box);
  const { left, top } = box.getBoundingClientRect();
  for (const name of shapingStyles) copy.style.setProperty(name, style.getPropertyValue(name));
  Object.assign(copy.style, { left: `${String(left)}px`, top: `${String(top - box.scrollTop)}px`, width: `${String(box.clientWidth)}px` });
  copy.append(box.value.slice(0, index), character, box.value.slice(index + 1));
  document.body.append(copy);
  const rect = character.getBoundingClientRect();
  copy.remove();
  return rect;
}
