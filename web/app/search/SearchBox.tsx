import { ArrowLeft, Search } from "lucide-react";
import { type KeyboardEvent as ReactKeyboardEvent, type ReactNode, type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useMatch, useNavigate } from "react-router";
import { useBoards } from "../boards/boards";
import { useText } from "../i18n";
import { useFeatures } from "../session/features";
import { IconButton } from "../ui/Button";
import { Form, isComposing } from "../ui/Form";
import { searchPath } from "./address";

/** Has `/` lead to a search box, unless it is being typed somewhere. */
export function useSlashKey(box: RefObject<HTMLInputElement | null>, reveal?: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    // Some layouts need Shift for it.
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.isComposing || !box.current) return;
    if ((event.target as Element).closest("input:not([type=checkbox], [type=radio]), textarea, select, dialog, [role=menu]")) return;
    event.preventDefault();
    reveal?.();
    box.current.focus();
    box.current.select();
  });
  useEffect(() => {
    document.addEventListener("keydown", onKeyDown);
    return () => { document.removeEventListener("keydown", onKeyDown); };
  }, []);
}

/** For the header. On a phone it is a button, until that lays the box over the header. The results have a box of their own. */
export function SearchBox(): ReactNode {
  const t = useText();
  const navigate = useNavigate();
  const { searchable } = useFeatures();
  const isOnResults = !!useMatch("/search");
  const board = useMatch("/b/:slug/*")?.params.slug;
  const author = useMatch("/u/:handle/*")?.params.handle;
  const boardName = useBoards().data?.find(({ slug }) => slug === board)?.name ?? board;
  const [text, setText] = useState("");
  const [isOpen, setOpen] = useState(false);
  const box = useRef<HTMLInputElement>(null);
  const opener = useRef<HTMLButtonElement>(null);
  // A phone shows its keyboard only for a focus that is given within the tap itself.
  const reveal = (): void => { flushSync(() => { setOpen(true); }); };
  useSlashKey(box, reveal);
  if (!searchable || isOnResults) return null;

  const close = (): void => {
    setOpen(false);
    (opener.current?.offsetParent ? opener.current : document.getElementById("main"))?.focus({ preventScroll: true });
  };
  const closeOnEscape = (event: ReactKeyboardEvent): void => {
    if (event.key === "Escape" && !isComposing(event)) close();
  };
  const submit = (): void => {
    setText("");
    setOpen(false);
    void navigate(searchPath({ q: text.trim(), board, author }));
  };
  let label = t.search;
  if (boardName) label = t.searchIn(boardName);
  else if (author) label = t.searchBy(author);
  return (
    <>
      <IconButton className="icon phone-only" label={t.search} ref={opener} aria-expanded={isOpen} onClick={() => { reveal(); box.current?.focus(); }}><Search /></IconButton>
      <Form
        className={isOpen ? "search-box open" : "search-box"} role="search" error={undefined} onSubmit={submit}
        onBlur={({ currentTarget, relatedTarget }) => { if (relatedTarget && !currentTarget.contains(relatedTarget)) setOpen(false); }}
      >
        <IconButton className="icon phone-only" label={t.close} onClick={close}><ArrowLeft /></IconButton>
        <Search />
        <input
          type="search" enterKeyHint="search" autoComplete="off" autoCapitalize="none" ref={box} aria-label={label} placeholder={label} aria-keyshortcuts="/"
          value={text} onKeyDown={closeOnEscape} onChange={({ target }) => { setText(target.value); }}
        />
        <kbd aria-hidden>/</kbd>
      </Form>
    </>
  );
}
