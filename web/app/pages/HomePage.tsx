import { type ReactNode, useEffect, useState } from "react";
import { useNavigate } from "react-router";
import { useQuery } from "urql";
import { graphql } from "../api/graphql";
import { present, usePageQuery } from "../api/query";
import { ArticleCards, ArticleSummary } from "../articles/ArticleList";
import { createArticle } from "../articles/create";
import { Editor } from "../editor/Editor";
import { useText } from "../i18n";
import { recall, remember } from "../storage";
import { Scroll } from "../ui/Scroll";
import { Pending, useTitle } from "../ui/states";
import { useVisit, useVisitList } from "../ui/visit";
import { BoardsQuery } from "./boards";

const HomeQuery = graphql(`
  query Home($after: String) { homeTimeline(after: $after) { nodes { ...ArticleSummary } pageInfo { hasNextPage endCursor } } }
`, [ArticleSummary]);

const NewestQuery = graphql(`query Newest { homeTimeline(first: 10) { nodes { id createdAt } } }`);
const ByID = graphql(`query Posted($id: ID!) { article(id: $id) { ...ArticleSummary } }`, [ArticleSummary]);

const pollInterval = 15_000;

export function HomePage(): ReactNode {
  // Showing the new posts is a new visit, which starts from the top.
  return <Home key={useVisit()} />;
}

function Home(): ReactNode {
  const t = useText();
  useTitle(t.home);
  // The timeline gets a post a moment after it is made, and its author should not wait for that.
  const [posted, setPosted] = useVisitList("posted");
  return (
    <div className="narrow">
      <h1 className="unseen">{t.home}</h1>
      <ShortPost onPosted={(id) => { setPosted([id, ...posted]); }} />
      <NewPosts besides={posted} />
      <div className="panel feed">
        {posted.map((id) => <JustPosted key={id} id={id} />)}
        <Scroll query={HomeQuery} variables={{}} list={(data) => data.homeTimeline} empty={posted.length === 0 && t.emptyHome}>
          {(articles) => <ArticleCards articles={articles.filter(({ id }) => !posted.includes(id))} />}
        </Scroll>
      </div>
    </div>
  );
}

function JustPosted({ id }: { id: string }): ReactNode {
  const [{ data }] = useQuery({ query: ByID, variables: { id } });
  return data?.article && <ArticleCards articles={[data.article]} />;
}

function ShortPost({ onPosted }: { onPosted: (id: string) => void }): ReactNode {
  const t = useText();
  const query = usePageQuery(BoardsQuery, { after: null });
  const boards = present(query.data?.boards?.nodes);
  const [slug, setSlug] = useState(() => recall("board") ?? "general");
  const board = boards.find((candidate) => candidate.slug === slug) ?? boards[0];
  return (
    <div className="panel">
      {!board ? <Pending query={query} /> : (
        <Editor
          name="short" label={t.whatsNew} submitLabel={t.post}
          submit={async (send, draft) => {
            const article = await createArticle(send, board.id, draft);
            if (article) onPosted(article.id);
          }}
        >
          <select aria-label={t.postTo} value={board.slug} onChange={({ target }) => { setSlug(target.value); remember("board", target.value); }}>
            {boards.map((choice) => <option key={choice.id} value={choice.slug}>{choice.name}</option>)}
          </select>
        </Editor>
      )}
    </div>
  );
}

/** Offers what is newer than the list, and does not move the list under its reader. */
function NewPosts({ besides }: { besides: string[] }): ReactNode {
  const t = useText();
  const navigate = useNavigate();
  const shown = usePageQuery(HomeQuery, { after: null });
  const [newest, poll] = useQuery({ query: NewestQuery, pause: true });
  useEffect(() => {
    const check = (): void => {
      if (!document.hidden) poll({ requestPolicy: "network-only" });
    };
    const timer = setInterval(check, pollInterval);
    document.addEventListener("visibilitychange", check);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", check);
    };
  }, [poll]);

  const top = present(shown.data?.homeTimeline?.nodes)[0]?.createdAt ?? "";
  const hasNew = present(newest.data?.homeTimeline?.nodes).some(({ id, createdAt }) => createdAt > top && !besides.includes(id));
  return (
    <div className="banner" role="status">
      {hasNew && <button type="button" className="primary" onClick={() => void navigate("/home", { replace: true })}>{t.newPosts}</button>}
    </div>
  );
}
