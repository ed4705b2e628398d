import { Search as SearchIcon } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { useBoards } from "../boards/boards";
import { useText } from "../i18n";
import { useVisit } from "../place/visit";
import { Select } from "../ui/choices";
import { Form, Input } from "../ui/Form";
import { type Search, searchPath } from "./address";
import { useSlashKey } from "./SearchBox";
import { useSearchText } from "./text";

/** The words and the filters. It changes only the address, and the results follow that. */
export function SearchForm({ search }: { search: Required<Search> }): ReactNode {
  const t = useText();
  const s = useSearchText();
  const navigate = useNavigate();
  const boards = useBoards().data ?? [];
  const box = useRef<HTMLInputElement>(null);
  useSlashKey(box);

  // What was typed belongs to one visit, so Back shows that entry's words. A key would do the same, but drop the focus.
  const visit = useVisit();
  const [typed, setTyped] = useState<{ visit: string; fields: Partial<Search> }>();
  if (typed && typed.visit !== visit) setTyped(undefined);
  const shown = { ...search, ...typed?.fields };
  const type = (fields: Partial<Search>): void => { setTyped({ visit, fields: { ...typed?.fields, ...fields } }); };
  const go = (change: Partial<Search> = {}): void => {
    type(change);
    void navigate(searchPath({ ...shown, q: shown.q.trim(), author: shown.author.trim().replace(/^@/, ""), ...change }));
  };
  const submit = (): void => {
    // A phone's keyboard would cover the results.
    if (matchMedia("(pointer: coarse)").matches) document.getElementById("main")?.focus({ preventScroll: true });
    go();
  };

  const boardNames = new Map([["", s.allBoards], ...boards.map(({ slug, name }) => [slug, name] as const)]);
  if (!boardNames.has(shown.board)) boardNames.set(shown.board, shown.board);
  return (
    <Form className="panel padded search-form" role="search" error={undefined} onSubmit={submit}>
      <div className="words">
        <Input
          name="q" type="search" label={t.search} hideLabel placeholder={s.placeholder} enterKeyHint="search" autoComplete="off" autoCapitalize="none" aria-keyshortcuts="/"
          autoFocus={!search.q} ref={box} value={shown.q} onChange={({ target }) => { type({ q: target.value }); }}
        />
        <button type="submit" className="primary"><SearchIcon />{t.search}</button>
      </div>
      <div className="filters">
        <Select name="board" label={s.board} options={[...boardNames]} value={shown.board} onChange={({ target }) => { go({ board: target.value }); }} />
        <Select
          name="kind" label={s.kind} options={[["", s.allKinds], ["articles", t.articles], ["comments", t.comments]]}
          value={shown.kind} onChange={({ target }) => { go({ kind: target.value }); }}
        />
        <Input
          name="author" label={s.author} placeholder={s.authorPlaceholder} enterKeyHint="search" autoComplete="off" autoCapitalize="none" spellCheck={false}
          value={shown.author} onChange={({ target }) => { type({ author: target.value }); }}
        />
      </div>
    </Form>
  );
}
