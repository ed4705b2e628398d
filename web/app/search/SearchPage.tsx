import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { useText } from "../i18n";
import { useFeatures } from "../session/features";
import { Empty, Pending, useTitle } from "../ui/states";
import { TabLinks } from "../ui/TabLinks";
import { type Search, searchPath } from "./address";
import { Tips } from "./advice";
import { Results } from "./Results";
import { SearchForm } from "./SearchForm";
import { useSearchText } from "./text";
import "./search.css";

const SearchedBoard = graphql(`query SearchedBoard($slug: String!) { board(slug: $slug) { id } }`);
const SearchedAuthor = graphql(`query SearchedAuthor($handle: String!) { user(handle: $handle) { id } }`);

export function SearchPage(): ReactNode {
  const t = useText();
  const s = useSearchText();
  const { searchable } = useFeatures();
  const [params] = useSearchParams();
  const param = (name: keyof Search): string => params.get(name)?.trim() ?? "";
  const search = { q: param("q"), board: param("board"), author: param("author"), kind: param("kind"), order: param("order") };
  useTitle(search.q ? `${search.q} · ${t.search}` : t.search);
  return (
    <>
      <header className="page-heading"><h1>{t.search}</h1></header>
      {searchable === false ? <div className="panel"><Empty title={s.isOff} /></div> : (
        <>
          <SearchForm search={search} />
          <div className="panel">{search.q ? <Scoped search={search} /> : <Tips />}</div>
        </>
      )}
    </>
  );
}

/** The address names a board and an author as people do, and the API by their IDs. */
function Scoped({ search }: { search: Required<Search> }): ReactNode {
  const t = useText();
  const s = useSearchText();
  const boardQuery = useRead(SearchedBoard, { slug: search.board }, { enabled: !!search.board });
  const authorQuery = useRead(SearchedAuthor, { handle: search.author }, { enabled: !!search.author });
  const [board, author] = [boardQuery.data?.board, authorQuery.data?.user];
  const everywhere = searchPath({ ...search, board: "", author: "" });
  if (search.board && !boardQuery.data) return <Pending query={boardQuery} />;
  if (search.author && !authorQuery.data) return <Pending query={authorQuery} />;
  if (board === null || author === null) {
    return <Empty title={board === null ? s.noSuchBoard : s.noSuchAuthor(search.author)}><Link className="button" to={everywhere}>{s.everywhere}</Link></Empty>;
  }
  const isNewest = search.order === "newest";
  const tabs = [
    { to: searchPath({ ...search, order: "" }), label: s.relevance, isCurrent: !isNewest },
    { to: searchPath({ ...search, order: "newest" }), label: s.newest, isCurrent: isNewest },
  ];
  return (
    <>
      <TabLinks label={t.order} tabs={tabs}>{(board ?? author) && <Link className="button quiet" to={everywhere}>{s.everywhere}</Link>}</TabLinks>
      <Results search={search} boardId={board?.id} authorId={author?.id} />
    </>
  );
}
