import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation, useSearchParams } from "react-router";
import { useText } from "../i18n";
import { Empty } from "../ui/states";

const maxPage = 1_000_000;
const pagesPerBlock = 10;
const edgeRows = 5;

/** The row that a page goes on from. Numbers shift as others post and delete, and a row does not. */
export interface Edge {
  id: string;
  /** The rows just inside it, for a list that cannot go on from one that is deleted. */
  spares: string[];
  direction: "next" | "previous";
}

/** The page that the address asks for, and the edge if the reader came from the page beside it. */
export function useWantedPage(): { page: number; edge?: Edge } {
  const page = Number(useSearchParams()[0].get("page"));
  const state = useLocation().state as { edge?: Edge } | null;
  return { page: Number.isInteger(page) && page >= 1 ? Math.min(page, maxPage) : 1, edge: state?.edge };
}

export interface NumberedPage<Item> {
  page: number;
  nodes: Item[];
  links: { pages: number[]; hasNextBlock: boolean };
  hasNext: boolean;
  hasPrevious: boolean;
}

export function byNumber<Item>(page: number, nodes: Item[], links: NumberedPage<Item>["links"]): NumberedPage<Item> {
  return { page, nodes, links, hasNext: links.hasNextBlock || links.pages.includes(page + 1), hasPrevious: page > 1 };
}

interface Props {
  list: NumberedPage<unknown>;
  /** The rows that the reader sees. */
  rows: { id: string }[];
  /** The place to open other pages at, if not the top. */
  anchor?: string;
}

export function PageLinks({ list, rows, anchor }: Props): ReactNode {
  const t = useText();
  const { page, links, hasNext, hasPrevious } = list;
  const to = (number: number): string => `?page=${String(number)}${anchor ? `#${anchor}` : ""}`;
  if (list.nodes.length === 0 && page > 1) {
    const last = links.pages.filter((number) => number < page).at(-1);
    return <Empty title={t.pageIsEmpty}><Link className="button" to={to(last ?? 1)}>{last ? t.toLastPage : t.toFirstPage}</Link></Empty>;
  }
  if (!hasNext && !hasPrevious) return null;

  const from = (direction: Edge["direction"]): { edge: Edge } | undefined => {
    const [id, ...spares] = (direction === "next" ? rows.toReversed() : rows).slice(0, edgeRows).map((row) => row.id);
    return id ? { edge: { id, spares, direction } } : undefined;
  };
  // The link to page 1 is always the very top.
  const stateFor = (number: number): { edge: Edge } | undefined =>
    number === page + 1 ? from("next") : number === page - 1 && number > 1 ? from("previous") : undefined;
  const numbers = [...new Set([...links.pages.filter((number) => hasNext || number < page), page])].sort((a, b) => a - b);
  const before = Math.floor((page - 1) / pagesPerBlock) * pagesPerBlock;
  const after = before + pagesPerBlock + 1;
  return (
    <nav className="pages" aria-label={t.pages}>
      {hasPrevious && <Link className="step" rel="prev" to={to(Math.max(1, page - 1))} state={from("previous")}><ChevronLeft />{t.previous}</Link>}
      <span className="numbers">
        {before > 0 && <Link to={to(before)} state={stateFor(before)} aria-label={t.earlierPages}>…</Link>}
        {numbers.map((number) => <Link key={number} to={to(number)} state={stateFor(number)} aria-current={number === page ? "page" : undefined}>{number}</Link>)}
        {links.hasNextBlock && <Link to={to(after)} state={stateFor(after)} aria-label={t.laterPages}>…</Link>}
      </span>
      {hasNext && <Link className="step" rel="next" to={to(page + 1)} state={from("next")}>{t.next}<ChevronRight /></Link>}
    </nav>
  );
}
