import { Bold, Code, Italic, Link, List, TextQuote } from "lucide-react";
import type { KeyboardEvent, ReactNode, RefObject } from "react";
import { useText } from "../i18n";
import { IconButton } from "../ui/Button";
import { isComposing } from "../ui/Form";

type Box = HTMLTextAreaElement;

/** Replaces a range as typing would, so that undo takes it back. */
export function replace(box: Box, start: number, end: number, text: string): void {
  box.setSelectionRange(start, end);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else keeps the undo history
  document.execCommand("insertText", false, text);
}

/** Puts marks around the selection, or takes them away if they are there. */
function wrap(box: Box, before: string, after = before): void {
  const { value, selectionStart, selectionEnd } = box;
  // Markdown wants its marks against the words, and a double click often selects a space too.
  const text = value.slice(selectionStart, selectionEnd).trim();
  const start = value.indexOf(text, selectionStart);
  const end = start + text.length;
  const isWrapped = value.endsWith(before, start) && value.startsWith(after, end);
  if (isWrapped) replace(box, start - before.length, end + after.length, text);
  else replace(box, start, end, before + text + after);
  const shift = isWrapped ? -before.length : before.length;
  box.setSelectionRange(start + shift, end + shift);
}

function prefixLines(box: Box, prefix: string): void {
  const start = box.value.slice(0, box.selectionStart).lastIndexOf("\n") + 1;
  const lines = box.value.slice(start, box.selectionEnd).split("\n");
  const hasPrefix = lines.every((line) => line.startsWith(prefix));
  replace(box, start, box.selectionEnd, lines.map((line) => (hasPrefix ? line.slice(prefix.length) : prefix + line)).join("\n"));
}

function code(box: Box): void {
  if (box.value.slice(box.selectionStart, box.selectionEnd).includes("\n")) wrap(box, "```\n", "\n```");
  else wrap(box, "`");
}

function link(box: Box): void {
  const address = "https://";
  const { selectionStart: start, selectionEnd: end } = box;
  replace(box, start, end, `[${box.value.slice(start, end)}](${address})`);
  const addressStart = end + "[](".length;
  if (start === end) box.setSelectionRange(start + 1, start + 1);
  else box.setSelectionRange(addressStart, addressStart + address.length);
}

// A shortcut goes by its key's place, since a Korean layout gives the key another letter.
const tools = [
  { name: "bold", icon: <Bold />, code: "KeyB", keys: "B", apply: (box: Box) => { wrap(box, "**"); } },
  { name: "italic", icon: <Italic />, code: "KeyI", keys: "I", apply: (box: Box) => { wrap(box, "_"); } },
  { name: "link", icon: <Link />, code: "KeyK", keys: "K", apply: link },
  { name: "code", icon: <Code />, code: "KeyE", keys: "E", apply: code },
  { name: "quote", icon: <TextQuote />, code: "Period", keys: "Shift+.", apply: (box: Box) => { prefixLines(box, "> "); } },
  { name: "list", icon: <List />, code: "Digit8", keys: "Shift+8", apply: (box: Box) => { prefixLines(box, "- "); } },
] as const;

export function handleShortcut(event: KeyboardEvent<Box>): void {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || isComposing(event)) return;
  const tool = tools.find(({ code, keys }) => code === event.code && keys.startsWith("Shift") === event.shiftKey);
  if (!tool) return;
  event.preventDefault();
  tool.apply(event.currentTarget);
}

const modifier = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl+";

export function Toolbar({ box }: { box: RefObject<Box | null> }): ReactNode {
  const t = useText();
  const press = (apply: (box: Box) => void): void => {
    if (!box.current) return;
    box.current.focus();
    apply(box.current);
  };
  return (
    <div className="toolbar" role="group" aria-label={t.formatting}>
      {tools.map(({ name, icon, keys, apply }) => (
        <IconButton key={name} label={t.tools[name]} title={`${t.tools[name]} (${modifier}${keys})`} onClick={() => { press(apply); }}>{icon}</IconButton>
      ))}
    </div>
  );
}
