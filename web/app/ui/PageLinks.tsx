import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { useText } from "../i18n";

const maxPage = 1_000_000;
const pagesPerBlock = 10;

/** The page that the address asks for. */
export function usePageNumber(): number {
  const page = Number(useSearchParams()[0].get("page"));
  return Number.isInteger(page) && page >= 1 ? Math.min(page, maxPage) : 1;
}

interface Props {
  links: { pages: number[]; hasNextBlock: boolean };
  /** The element to scroll to, if not the top. */
  anchor?: string;
}

export function PageLinks({ links, anchor }: Props): ReactNode {
  const t = useText();
  const current = usePageNumber();
  const before = Math.floor((current - 1) / pagesPerBlock) * pagesPerBlock;
  const to = (page: number): string => `?page=${String(page)}${anchor ? `#${anchor}` : ""}`;
  if (current === 1 && links.pages.length <= 1) return null;
  return (
    <nav className="pages" aria-label={t.pages}>
      {before > 0 && <Link to={to(before)} aria-label={t.earlierPages}>‹</Link>}
      {links.pages.map((page) => (
        <Link key={page} to={to(page)} aria-current={page === current ? "page" : undefined}>{page}</Link>
      ))}
      {links.hasNextBlock && <Link to={to(before + pagesPerBlock + 1)} aria-label={t.laterPages}>›</Link>}
    </nav>
  );
}
