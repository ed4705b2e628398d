import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useRead } from "../api/read";
import { useLanguage, useText } from "../i18n";
import { Gaps, Notice, Pending } from "../ui/states";
import { useStaffText } from "./text";

const OverviewQuery = graphql(`query Overview { overview { date signUps articles comments } }`);
type Day = NonNullable<ResultOf<typeof OverviewQuery>["overview"]>[number];

const allSeries = ["signUps", "articles", "comments"] as const;
const pollInterval = 15_000;
/** In the chart's own units, of which a day is one wide. */
const [chartHeight, barWidth] = [100, 0.75];

export function OverviewPage(): ReactNode {
  const s = useStaffText();
  const query = useRead(OverviewQuery, {}, { refetchInterval: pollInterval });
  const days = query.data?.overview;
  if (!days) return <Pending query={query} />;
  return (
    <>
      <Gaps query={query} />
      {days.some((day) => allSeries.some((series) => day[series] === null)) && <Notice>{s.notCounted}</Notice>}
      {allSeries.map((series) => <Chart key={series} days={days} series={series} />)}
      <Table days={days} />
    </>
  );
}

/** A day of the site's calendar, which no reader's time zone may shift. */
function useDayName(): (day: Day | undefined) => string {
  const format = new Intl.DateTimeFormat(useLanguage().language, { month: "short", day: "numeric", timeZone: "UTC" });
  return (day) => (day ? format.format(new Date(day.date)) : "");
}

/** Each series has a chart of its own, as comments would flatten sign-ups on a shared scale. */
function Chart({ days, series }: { days: Day[]; series: (typeof allSeries)[number] }): ReactNode {
  const { language } = useLanguage();
  const s = useStaffText();
  const nameOf = useDayName();
  const counts = days.map((day) => day[series] ?? 0);
  const most = Math.max(0, ...counts);
  return (
    <section className="chart">
      <h2>{s.series[series]} <span className="quantity">{counts.reduce((sum, count) => sum + count, 0).toLocaleString(language)}</span> <small>{s.inDays(days.length)}</small></h2>
      <div className="meta scale" aria-hidden><span>{Math.max(1, most).toLocaleString(language)}</span><span>0</span></div>
      <svg role="img" aria-label={s.chartOf(s.series[series], most)} viewBox={`0 0 ${String(days.length)} ${String(chartHeight)}`} preserveAspectRatio="none">
        {days.map((day, index) => {
          // A day with anything at all stays visible beside a very busy one.
          const height = day[series] ? Math.max(1, (day[series] / most) * chartHeight) : 0;
          return (
            <g key={day.date}>
              <title>{`${nameOf(day)}: ${day[series]?.toLocaleString(language) ?? "–"}`}</title>
              <rect className="slot" x={index} width={1} height={chartHeight} />
              <rect className="bar" x={index + (1 - barWidth) / 2} y={chartHeight - height} width={barWidth} height={height} />
            </g>
          );
        })}
      </svg>
      <div className="meta dates" aria-hidden>{[0, Math.floor(days.length / 2), -1].map((index) => <span key={index}>{nameOf(days.at(index))}</span>)}</div>
    </section>
  );
}

function Table({ days }: { days: Day[] }): ReactNode {
  const { language } = useLanguage();
  const t = useText();
  const s = useStaffText();
  const nameOf = useDayName();
  return (
    <details className="numbers-table">
      <summary>{s.asTable}</summary>
      <table>
        <thead><tr><th scope="col">{t.day}</th>{allSeries.map((series) => <th key={series} scope="col">{s.series[series]}</th>)}</tr></thead>
        <tbody>
          {days.toReversed().map((day) => (
            <tr key={day.date}><th scope="row">{nameOf(day)}</th>{allSeries.map((series) => <td key={series}>{day[series]?.toLocaleString(language) ?? "–"}</td>)}</tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}
