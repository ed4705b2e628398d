import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { present } from "../api/request";
import { useText } from "../i18n";
import { useSession } from "../session/session";
import { useIsBlocked } from "./blocks";
import { PersonCard, PersonSummary } from "./PersonCard";

const Authors = graphql(`
  query Authors {
    hotArticles(first: 15) { nodes { article { id author { ...PersonSummary } } } }
    latestArticles { nodes { id author { ...PersonSummary } } }
  }
`, [PersonSummary]);

const maxShown = 5;

/** The authors of what is hot and what is new, whom the viewer does not follow yet. */
export function Suggestions({ onFollowed }: { onFollowed: () => void }): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const isBlocked = useIsBlocked();
  const { data } = useRead(Authors, {}, { fresh: true });
  const articles = [...present(data?.hotArticles?.nodes.map(({ article }) => article)), ...present(data?.latestArticles?.nodes)];
  const authors = present(articles.map(({ author }) => author)).filter(({ id, viewerFollows }) => id !== viewer?.id && !viewerFollows && !isBlocked({ id }));
  const people = [...new Map(authors.map((author) => [author.id, author])).values()].slice(0, maxShown);
  return people.length > 0 && (
    <section className="panel" aria-labelledby="suggestions">
      <h2 id="suggestions" className="panel-heading">{t.whomToFollow}</h2>
      {people.map((person) => <PersonCard key={person.id} person={person} onChanged={onFollowed} />)}
    </section>
  );
}
