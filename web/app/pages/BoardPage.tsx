import { type ReactNode, useState } from "react";
import { Link, useParams, useSearchParams } from "react-router";
import { graphql } from "../api/graphql";
import { present, usePageQuery } from "../api/query";
import { ArticleRows, ArticleSummary } from "../articles/ArticleList";
import { useText } from "../i18n";
import { recall, remember } from "../storage";
import { PageLinks, usePageNumber } from "../ui/PageLinks";
import { Scroll } from "../ui/Scroll";
import { Empty, Gaps, Missing, Pending, useTitle } from "../ui/states";
import { BoardQuery } from "./boards";

const ByNumber = graphql(`
  query BoardByNumber($slug: String!, $page: Int!) {
    board(slug: $slug) { id articlePage(page: $page) { nodes { ...ArticleSummary } links { pages hasNextBlock } } }
  }
`, [ArticleSummary]);

const ByCursor = graphql(`
  query BoardByCursor($slug: String!, $after: String) {
    board(slug: $slug) { id articles(after: $after) { nodes { ...ArticleSummary } pageInfo { hasNextPage endCursor } } }
  }
`, [ArticleSummary]);

export function BoardPage(): ReactNode {
  const { slug = "" } = useParams();
  return <Board key={slug} slug={slug} />;
}

function Board({ slug }: { slug: string }): ReactNode {
  const t = useText();
  const query = usePageQuery(BoardQuery, { slug });
  const board = query.data?.board;
  useTitle(query.data && !board ? t.notFound : board?.name);
  const [params, setParams] = useSearchParams();
  const [prefersScroll, setPrefersScroll] = useState(() => recall("scroll") === true);
  // A link to a page number shows that page, whatever the reader prefers.
  const scrolls = prefersScroll && !params.has("page");
  const choose = (scroll: boolean): void => {
    remember("scroll", scroll);
    setPrefersScroll(scroll);
    setParams({}, { replace: true });
  };

  if (!board) return <Missing query={query} />;
  return (
    <section className="panel">
      <header>
        <div>
          <h1>{board.name}</h1>
          {board.description && <p className="meta" dir="auto">{board.description}</p>}
        </div>
        <div className="buttons">
          <div className="segmented" role="group" aria-label={t.listStyle}>
            <button type="button" aria-pressed={!scrolls} onClick={() => { choose(false); }}>{t.numbered}</button>
            <button type="button" aria-pressed={scrolls} onClick={() => { choose(true); }}>{t.scrolling}</button>
          </div>
          <Link className="button primary" to="new">{t.write}</Link>
        </div>
      </header>
      {scrolls ? (
        <Scroll query={ByCursor} variables={{ slug }} list={(data) => data.board?.articles} empty={t.noArticles}>
          {(articles) => <ArticleRows articles={articles} />}
        </Scroll>
      ) : <NumberedPage slug={slug} />}
    </section>
  );
}

function NumberedPage({ slug }: { slug: string }): ReactNode {
  const t = useText();
  const page = usePageNumber();
  const query = usePageQuery(ByNumber, { slug, page });
  const list = query.data?.board?.articlePage;
  if (!list) return <Pending query={query} />;
  return (
    <>
      <Gaps query={query} />
      {list.nodes.length === 0 && <Empty>{page === 1 ? t.noArticles : t.pageIsEmpty}</Empty>}
      <ArticleRows articles={present(list.nodes)} />
      <PageLinks links={list.links} />
    </>
  );
}
