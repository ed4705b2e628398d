import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useNavigate } from "react-router";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import { part, present, request } from "../api/request";
import { ArticleCards } from "../articles/ArticleCards";
import { NewArticlesOffer } from "../articles/NewArticles";
import { postArticle, WholeArticle } from "../articles/operations";
import { useTakesArticles } from "../boards/access";
import { useBoards } from "../boards/boards";
import { chosen, slotOf } from "../drafts/store";
import { useDrafts } from "../drafts/useDraft";
import { Editor } from "../editor/Editor";
import { useText } from "../i18n";
import { Scroll } from "../lists/Scroll";
import { useScroll } from "../lists/useScroll";
import { Suggestions } from "../people/Suggestions";
import { useVisit } from "../place/visit";
import { useRights } from "../session/rights";
import { browserStorage } from "../storage";
import { useStore } from "../store";
import { Empty, Pending, useTitle } from "../ui/states";
import { toast } from "../ui/Toast";

const HomeQuery = graphql(`
  query Home($after: String) { homeTimeline(after: $after) { nodes { ...WholeArticle } pageInfo { hasNextPage endCursor } } }
`, [WholeArticle]);

const NewestQuery = graphql(`query Newest { homeTimeline { nodes { id createdAt } } }`);

/** No subscription follows a timeline. */
const pollInterval = 15_000;
/** A followed author's articles reach the timeline a moment later. An empty one looks for them often, for a while. */
const [afterFollowInterval, afterFollowFor] = [500, 15_000];

export function HomePage(): ReactNode {
  const t = useText();
  const visit = useVisit();
  useTitle(t.home);
  const list = useScroll("home", async (after) => part(await request(HomeQuery, { after }), (data) => data.homeTimeline));
  // The timeline gets a post a moment after it is made, and its author should not wait for that.
  const [posted, setPosted] = useState<{ visit: string; article: WholeArticle }[]>([]);
  const own = posted.filter((post) => post.visit === visit && !list.data?.some(({ id }) => id === post.article.id)).map(({ article }) => article);
  const articles = list.data && [...own, ...list.data];

  const [followedAt, setFollowedAt] = useState(-Infinity);
  const isEmpty = list.data?.length === 0;
  const newest = useRead(NewestQuery, {}, {
    fresh: true,
    refetchInterval: () => (isEmpty && performance.now() - followedAt < afterFollowFor ? afterFollowInterval : pollInterval),
  });
  const hasArrived = isEmpty && followedAt >= 0 && !!newest.data?.homeTimeline?.nodes.length;
  const reload = useEffectEvent(list.reload);
  useEffect(() => { if (hasArrived) reload(); }, [hasArrived]);
  const top = list.data?.[0]?.createdAt ?? "";
  const unseen = present(newest.data?.homeTimeline?.nodes).filter(({ id, createdAt }) => articles && createdAt > top && !articles.some((article) => article.id === id));

  // The suggestions stay once they have been shown, so that the viewer can follow several.
  const [suggestsIn, setSuggestsIn] = useState<string>();
  if (isEmpty && suggestsIn !== visit) setSuggestsIn(visit);

  return (
    <>
      <header className="page-heading"><h1>{t.home}</h1></header>
      <ShortPost onPosted={(article) => { setPosted((earlier) => [{ visit, article }, ...earlier]); }} />
      {suggestsIn === visit && <Suggestions onFollowed={() => { setFollowedAt(performance.now()); list.reload(); }} />}
      <div className="panel">
        <NewArticlesOffer list="home" ids={unseen.map(({ id }) => id)} />
        <Scroll list={{ ...list, data: articles }} empty={<Empty title={t.emptyHome} />}>{(items) => <ArticleCards articles={items} reload={list.reload} />}</Scroll>
      </div>
    </>
  );
}

function ShortPost({ onPosted }: { onPosted: (article: WholeArticle) => void }): ReactNode {
  const t = useText();
  const { mayWrite } = useRights();
  const navigate = useNavigate();
  const boards = useBoards();
  const takesArticles = useTakesArticles();
  const [slug, setSlug] = useState(() => browserStorage.get("board") ?? "general");
  const drafts = useDrafts().filter(({ editor }) => editor === "short");
  const choices = useStore(chosen);
  // An idempotency key holds on one board only, so a post that may have arrived cannot change its board.
  const tried = drafts.find((draft) => choices[slotOf(draft)]?.id === draft.id)?.tries[0]?.boardId;
  const offered = boards.data?.filter((choice) => takesArticles(choice) || choice.id === tried);
  const board = offered?.find((choice) => (tried ? choice.id === tried : choice.slug === slug)) ?? offered?.[0];
  if ((!mayWrite && drafts.length === 0) || offered?.length === 0) return null;
  return (
    <div className="panel padded">
      {!boards.data && <Pending query={boards} />}
      {board && (
        <Editor
          home={{ editor: "short", path: "/home" }} label={t.whatsNew} submitLabel={t.post}
          send={async (draft, values) => {
            const article = await postArticle(draft, values, board.id);
            if (article?.state === "HELD") toast(t.sentForReview, { label: t.view, run: () => void navigate(`/a/${article.id}`) });
            else if (article) onPosted(article);
            return article ? `/a/${article.id}` : "/home";
          }}
        >
          <select aria-label={t.postTo} value={board.slug} disabled={!!tried} onChange={({ target }) => { setSlug(target.value); browserStorage.set("board", target.value); }}>
            {offered?.map((choice) => <option key={choice.id} value={choice.slug}>{choice.name}</option>)}
          </select>
        </Editor>
      )}
    </div>
  );
}
