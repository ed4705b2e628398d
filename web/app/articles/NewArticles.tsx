import { ArrowUp } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useLocation, useNavigate } from "react-router";
import { useIsGone } from "../api/facts";
import { graphql } from "../api/graphql";
import { useLive } from "../api/live";
import { present, request, serverNow } from "../api/request";
import { useText } from "../i18n";
import { expectArticle } from "../lists/expected";

const ArticleCreated = graphql(`subscription ArticleCreated($boardId: ID) { articleCreated(boardId: $boardId) { id } }`);

const NewestOnSite = graphql(`query NewestOnSite { latestArticles(first: 100) { nodes { id createdAt } } }`);
const NewestOnBoard = graphql(`
  query NewestOnBoard($id: ID!) { node(id: $id) { __typename ... on Board { articles(first: 100) { nodes { id createdAt } } } } }
`);

async function readNewest(id?: string): Promise<{ id: string; createdAt: string }[]> {
  if (!id) return present((await request(NewestOnSite, {})).data.latestArticles?.nodes);
  const { node } = (await request(NewestOnBoard, { id })).data;
  return node?.__typename === "Board" ? present(node.articles?.nodes) : [];
}

const maxCounted = 1000;

/** Offers what has come since a list was read, and does not move the list under its reader. */
export function NewArticlesOffer({ list, ids, onTaken }: { list: string; ids: string[]; onTaken?: () => void }): ReactNode {
  const t = useText();
  const navigate = useNavigate();
  const { pathname, search } = useLocation();
  const show = (): void => {
    const params = new URLSearchParams(search);
    params.delete("page");
    if (ids[0]) expectArticle(ids[0], [list]);
    onTaken?.();
    void navigate({ pathname, search: params.toString() }, { replace: params.size === new URLSearchParams(search).size });
  };
  return (
    <div className="offer" role="status">
      {ids.length > 0 && <button type="button" className="primary" onClick={show}><ArrowUp />{t.newArticles(ids.length)}</button>}
    </div>
  );
}

/** Counts the articles that come to a board, or to any, and that the list does not show. */
export function NewArticles({ list, boardId, shown }: { list: string; boardId?: string; shown: { id: string }[] | undefined }): ReactNode {
  const [arrived, setArrived] = useState<string[]>([]);
  const isGone = useIsGone();
  const [since] = useState(serverNow);
  const counted = useRef<string[]>([]);
  // The read after a gap also finds what was counted before it, and has been shown since.
  const count = (ids: string[]): void => {
    const fresh = ids.filter((id) => !counted.current.includes(id));
    counted.current = [...fresh, ...counted.current].slice(0, maxCounted);
    setArrived((earlier) => [...fresh, ...earlier].slice(0, maxCounted));
  };
  useLive(ArticleCreated, { boardId }, {
    onMessage: ({ articleCreated: article }) => {
      if (article) count([article.id]);
    },
    onStart: (afterGap) => {
      if (afterGap) readNewest(boardId).then((newest) => { count(newest.filter(({ createdAt }) => Date.parse(createdAt) > since).map(({ id }) => id)); }, () => undefined);
    },
  });
  const unseen = arrived.filter((id) => !isGone(id) && !shown?.some((article) => article.id === id));
  // What the list has shown once is not new again on its next page.
  if (unseen.length < arrived.length) setArrived(unseen);
  return <NewArticlesOffer list={list} ids={shown ? unseen : []} onTaken={() => { setArrived([]); }} />;
}
