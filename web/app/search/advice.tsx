import type { ReactNode } from "react";
import { Link } from "react-router";
import { type Search, searchPath } from "./address";
import { useSearchText } from "./text";

const maxWordsOffered = 5;

/** What a query can say. */
export function Tips(): ReactNode {
  const s = useSearchText();
  return (
    <section className="search-tips">
      <h2>{s.tipsTitle}</h2>
      <dl>{s.tips.map(([example, meaning]) => <div key={example}><dt><code>{example}</code></dt><dd>{meaning}</dd></div>)}</dl>
    </section>
  );
}

/** Offers each way in which this search could be wider. */
export function NothingFound({ search }: { search: Search }): ReactNode {
  const s = useSearchText();
  const { q, board, author, kind, order } = search;
  const unquoted = q.replace(/["“”]/g, " ").replace(/\s+/g, " ").trim();
  const included = q.replace(/(^|\s)-("[^"]*"|\S+)/g, "").trim();
  const words = [...new Set(included.split(/[\s"“”]+/).filter((word) => /[\p{L}\p{N}]/u.test(word)))];

  const wider: [label: string, search: Search][] = [];
  if ([board, author, kind].some(Boolean)) wider.push([s.withoutFilters, { q, order }]);
  if (unquoted && unquoted !== q && /["“”]/.test(q)) wider.push([s.withoutQuotes, { ...search, q: unquoted }]);
  if (included && included !== q) wider.push([s.withoutExclusions, { ...search, q: included }]);
  if (words.length > 1) for (const word of words.slice(0, maxWordsOffered)) wider.push([s.onlyWord(word), { ...search, q: word }]);
  return (
    <>
      <div className="state nothing-found">
        <h2>{s.nothingFor(q)}</h2>
        <p>{words.length > 0 ? s.checkSpelling : s.needsWord}</p>
        {wider.length > 0 && <div className="buttons">{wider.map(([label, other]) => <Link key={label} className="button" to={searchPath(other)}>{label}</Link>)}</div>}
      </div>
      <Tips />
    </>
  );
}
