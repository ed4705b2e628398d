import { PenLine } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { part, present, request } from "../api/request";
import { ArticleRows } from "../articles/ArticleRows";
import { NewArticles } from "../articles/NewArticles";
import { ArticleRow } from "../articles/operations";
import { useLanguage, useText } from "../i18n";
import { Scroll } from "../lists/Scroll";
import { useScroll } from "../lists/useScroll";
import { useRights } from "../session/rights";
import { useSession } from "../session/session";
import { Empty, Gaps, Notice, Pending, useTitle } from "../ui/states";
import { TabLinks } from "../ui/TabLinks";
import { useNow } from "../ui/Time";

const HotQuery = graphql(`
  query Hot($date: Date) { hotArticles(date: $date, first: 30) { nodes { article { ...ArticleRow } } } }
`, [ArticleRow]);

const LatestQuery = graphql(`
  query Latest($order: ArticleOrder!, $after: String) {
    latestArticles(order: $order, after: $after) { nodes { ...ArticleRow } pageInfo { hasNextPage endCursor } }
  }
`, [ArticleRow]);

const paths = { hot: "/", latest: "/latest", active: "/active" };
const daysKept = 10;

type Tab = keyof typeof paths;

export function FrontPage({ tab }: { tab: Tab }): ReactNode {
  const t = useText();
  const { isInvited } = useRights();
  const { site } = useSession();
  const days = useDays();
  const [params] = useSearchParams();
  const date = days.find((day) => day === params.get("date")) ?? null;
  useTitle(tab === "hot" ? undefined : t[tab]);
  return (
    <>
      <header className="page-heading">
        <div>
          <h1>{t.allArticles}</h1>
          {site.description && <p dir="auto">{site.description}</p>}
        </div>
        {isInvited && <Link className="button phone-only" to="/new"><PenLine />{t.write}</Link>}
      </header>
      <div className="panel">
        <TabLinks label={t.order} tabs={(["hot", "latest", "active"] as const).map((name) => ({ to: paths[name], label: t[name], isCurrent: name === tab }))}>
          {tab === "hot" && <DayChoice days={days} date={date} />}
        </TabLinks>
        {tab === "hot" ? <Hot date={date} /> : <Latest key={tab} tab={tab} />}
      </div>
    </>
  );
}

function Hot({ date }: { date: string | null }): ReactNode {
  const t = useText();
  const query = useRead(HotQuery, { date });
  if (!query.data) return <Pending query={query} />;
  const articles = present(query.data.hotArticles?.nodes.map((node) => node.article));
  if (articles.length === 0) return date ? <Empty title={t.noHotArticles} /> : <><Notice>{t.nothingHot}</Notice><Latest tab="latest" /></>;
  return (
    <>
      <Gaps query={query} />
      <ArticleRows showBoards articles={articles} reload={query.reload} />
      <Link className="button more" to={paths.latest}>{t.seeLatest}</Link>
    </>
  );
}

function Latest({ tab }: { tab: "latest" | "active" }): ReactNode {
  const t = useText();
  const { isInvited } = useRights();
  const list = useScroll(tab, async (after) => part(await request(LatestQuery, { order: tab === "active" ? "ACTIVE" : "NEWEST", after }), (data) => data.latestArticles));
  return (
    <>
      <NewArticles list={tab} shown={list.data} />
      <Scroll list={list} empty={<Empty title={t.noArticles}>{isInvited && <Link className="button primary" to="/new">{t.writeTheFirst}</Link>}</Empty>}>
        {(articles) => <ArticleRows showBoards articles={articles} reload={list.reload} />}
      </Scroll>
    </>
  );
}

/** Without a date the server gives its current list, which spans more than one day, so that is "Recent" and not "Today". */
function DayChoice({ days, date }: { days: string[]; date: string | null }): ReactNode {
  const { t, language } = useLanguage();
  const [, setParams] = useSearchParams();
  const nameOf = (day: string): string => new Date(day).toLocaleDateString(language, { month: "short", day: "numeric", timeZone: "UTC" });
  return (
    <select aria-label={t.day} value={date ?? ""} onChange={({ target }) => { setParams(target.value ? { date: target.value } : {}); }}>
      <option value="">{t.recent}</option>
      {days.map((day, index) => <option key={day} value={day}>{[t.today, t.yesterday][index] ?? nameOf(day)}</option>)}
    </select>
  );
}

/** The days that have a list, from today back, as YYYY-MM-DD in the site's time zone. */
function useDays(): string[] {
  const { timeZone } = useSession().site;
  const parts = new Intl.DateTimeFormat("en", { timeZone, year: "numeric", month: "numeric", day: "numeric" }).formatToParts(useNow());
  const numberOf = (type: string): number => Number(parts.find((found) => found.type === type)?.value);
  return Array.from({ length: daysKept }, (_, index) =>
    new Date(Date.UTC(numberOf("year"), numberOf("month") - 1, numberOf("day") - index)).toISOString().slice(0, "YYYY-MM-DD".length));
}
