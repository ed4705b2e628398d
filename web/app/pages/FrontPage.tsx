import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { graphql } from "../api/graphql";
import { present, usePageQuery } from "../api/query";
import { ArticleRows, ArticleSummary } from "../articles/ArticleList";
import { useLanguage, useText } from "../i18n";
import { useSession } from "../session";
import { Scroll } from "../ui/Scroll";
import { Empty, Gaps, Pending, useTitle } from "../ui/states";
import { useNow } from "../ui/Time";
import { BoardsQuery } from "./boards";

const HotQuery = graphql(`
  query Hot($date: Date) { hotArticles(date: $date, first: 15) { nodes { article { ...ArticleSummary } } } }
`, [ArticleSummary]);

const daysKept = 10;

export function FrontPage(): ReactNode {
  const t = useText();
  const { site, viewer } = useSession();
  useTitle(undefined);
  return (
    <div className="front">
      <h1 className="unseen">{site.name}</h1>
      <HotArticles />
      <section className="panel" aria-labelledby="boards-heading">
        <header>
          <h2 id="boards-heading">{t.boards}</h2>
          {viewer?.role === "ADMIN" && <Link to="/admin/boards">{t.manageBoards}</Link>}
        </header>
        <Scroll query={BoardsQuery} variables={{}} list={(data) => data.boards} empty={t.noBoards}>
          {(boards) => (
            <ul className="boards">
              {boards.map((board) => (
                <li key={board.id}>
                  <Link className="headline" to={`/b/${board.slug}`}>{board.name}</Link>
                  {board.articleCount !== null && <span className="meta">{t.articleCount(board.articleCount)}</span>}
                  {board.description && <p dir="auto">{board.description}</p>}
                </li>
              ))}
            </ul>
          )}
        </Scroll>
      </section>
    </div>
  );
}

function HotArticles(): ReactNode {
  const { t, language } = useLanguage();
  const [params, setParams] = useSearchParams();
  const days = useEarlierDays();
  // Without a date the server gives its current list, which is not empty just after midnight.
  const date = days.find((day) => day === params.get("date")) ?? null;
  const query = usePageQuery(HotQuery, { date });
  const list = query.data?.hotArticles;
  const nameOf = (day: string): string => new Date(day).toLocaleDateString(language, { month: "short", day: "numeric", weekday: "short", timeZone: "UTC" });
  return (
    <section className="panel" aria-labelledby="hot-heading">
      <header>
        <h2 id="hot-heading">{t.hot}</h2>
        <select aria-label={t.day} value={date ?? ""} onChange={({ target }) => { setParams(target.value ? { date: target.value } : {}); }}>
          <option value="">{t.today}</option>
          {days.map((day, index) => <option key={day} value={day}>{index === 0 ? t.yesterday : nameOf(day)}</option>)}
        </select>
      </header>
      {!list ? <Pending query={query} /> : (
        <>
          <Gaps query={query} />
          {list.nodes.length === 0 && <Empty>{t.noHotArticles}</Empty>}
          <ArticleRows ranked articles={present(list.nodes.map((node) => node.article))} />
        </>
      )}
    </section>
  );
}

/** The days before today that have a list, as YYYY-MM-DD in the site's time zone. */
function useEarlierDays(): string[] {
  const { timeZone } = useSession().site;
  const parts = new Intl.DateTimeFormat("en", { timeZone, year: "numeric", month: "numeric", day: "numeric" }).formatToParts(useNow());
  const part = (type: string): number => Number(parts.find((found) => found.type === type)?.value);
  return Array.from({ length: daysKept - 1 }, (_, index) =>
    new Date(Date.UTC(part("year"), part("month") - 1, part("day") - index - 1)).toISOString().slice(0, "YYYY-MM-DD".length));
}
