import { PenLine } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useParams, useSearchParams } from "react-router";
import { useCurrent, useIsGone } from "../api/facts";
import { graphql } from "../api/graphql";
import { useLoaded, useRead } from "../api/read";
import { part, present, request } from "../api/request";
import { ArticleRows } from "../articles/ArticleRows";
import { NewArticles } from "../articles/NewArticles";
import { ArticleRow } from "../articles/operations";
import { BoardTags, useTakesArticles } from "../boards/access";
import { BoardFields, BoardMark } from "../boards/boards";
import { PinnedArticle, Pins } from "../boards/Pins";
import { readPage } from "../boards/readPage";
import { useText } from "../i18n";
import { PageLinks, useWantedPage } from "../lists/PageLinks";
import { Scroll } from "../lists/Scroll";
import { useScroll } from "../lists/useScroll";
import { useVisit } from "../place/visit";
import { useRights } from "../session/rights";
import { browserStorage } from "../storage";
import { Empty, Gaps, Missing, NotFound, Pending, useTitle } from "../ui/states";
import { TabLinks } from "../ui/TabLinks";

const BoardHead = graphql(`
  query BoardHead($slug: String!) { board(slug: $slug) { ...BoardFields pinnedArticles { ...PinnedArticle } } }
`, [BoardFields, PinnedArticle]);

const ByCursor = graphql(`
  query BoardByCursor($slug: String!, $order: ArticleOrder!, $after: String) {
    board(slug: $slug) { id articles(order: $order, after: $after) { nodes { ...ArticleRow } pageInfo { hasNextPage endCursor } } }
  }
`, [ArticleRow]);

export function BoardPage(): ReactNode {
  const { slug = "" } = useParams();
  return <Board key={slug} slug={slug} />;
}

function Board({ slug }: { slug: string }): ReactNode {
  const t = useText();
  const { isInvited } = useRights();
  const takesArticles = useTakesArticles();
  const query = useRead(BoardHead, { slug });
  const board = useCurrent(query.data?.board);
  useTitle(board === null ? t.notFound : board?.name);
  const [params, setParams] = useSearchParams();
  const [prefersScroll, setPrefersScroll] = useState(() => browserStorage.get("scroll") === true);
  const isActive = params.get("order") === "active";
  // A link to a page number shows that page, whatever the reader prefers.
  const scrolls = isActive || (prefersScroll && !params.has("page"));
  const choose = (scroll: boolean): void => {
    browserStorage.set("scroll", scroll);
    setPrefersScroll(scroll);
    if (params.has("page")) setParams({}, { replace: true });
  };

  if (board === null) return <NotFound />;
  if (!board && query.error) return <Missing query={query} />;
  const path = `/b/${slug}`;
  return (
    <>
      {/* The list does not wait for this, so that both are read at once. */}
      <header className="page-heading">
        <div>
          {board && <h1><BoardMark slug={slug} /><bdi>{board.name}</bdi></h1>}
          {board && <div className="meta"><BoardTags board={board} /></div>}
          {board?.description && <p dir="auto">{board.description}</p>}
        </div>
        {isInvited && board && takesArticles(board) && <Link className="button" to="new"><PenLine />{t.write}</Link>}
      </header>
      <Pins articles={present(board?.pinnedArticles ?? [])} />
      <div className="panel">
        <TabLinks label={t.order} tabs={[{ to: path, label: t.latest, isCurrent: !isActive }, { to: `${path}?order=active`, label: t.active, isCurrent: isActive }]}>
          {!isActive && (
            <div className="segmented" role="group" aria-label={t.listStyle}>
              <button type="button" aria-pressed={!scrolls} onClick={() => { choose(false); }}>{t.numbered}</button>
              <button type="button" aria-pressed={scrolls} onClick={() => { choose(true); }}>{t.scrolling}</button>
            </div>
          )}
        </TabLinks>
        {scrolls ? <Scrolling slug={slug} boardId={board?.id} isActive={isActive} /> : <Numbered slug={slug} boardId={board?.id} />}
      </div>
    </>
  );
}

interface ListProps {
  slug: string;
  boardId: string | undefined;
}

function Scrolling({ slug, boardId, isActive }: ListProps & { isActive: boolean }): ReactNode {
  const t = useText();
  const name = `board ${slug}`;
  const list = useScroll(name, async (after) => part(await request(ByCursor, { slug, after, order: isActive ? "ACTIVE" : "NEWEST" }), (data) => data.board?.articles));
  return (
    <>
      {boardId && <NewArticles list={name} boardId={boardId} shown={list.data} />}
      <Scroll list={list} empty={<Empty title={t.noArticles} />}>{(articles) => <ArticleRows articles={articles} reload={list.reload} />}</Scroll>
    </>
  );
}

function Numbered({ slug, boardId }: ListProps): ReactNode {
  const t = useText();
  const { page, edge } = useWantedPage();
  const isGone = useIsGone();
  const query = useLoaded(["board page", slug, page, useVisit()], () => readPage(slug, page, edge));
  const list = query.data;
  return (
    <>
      {boardId && <NewArticles list={`board ${slug}`} boardId={boardId} shown={list?.nodes} />}
      {!list ? <Pending query={query} /> : (
        <>
          <Gaps query={query} />
          {!list.hasPrevious && !list.hasNext && list.nodes.every(({ id }) => isGone(id)) && <Empty title={t.noArticles} />}
          <ArticleRows articles={list.nodes} reload={query.reload} />
          <PageLinks list={list} rows={list.nodes} />
        </>
      )}
    </>
  );
}
