import { MessageCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useIsGone } from "../api/facts";
import { graphql, type ResultOf } from "../api/graphql";
import { type Answer, part, request } from "../api/request";
import { tabTitleOf } from "../articles/excerpt";
import { BoardName } from "../boards/boards";
import { useText } from "../i18n";
import { Scroll } from "../lists/Scroll";
import { type Connection, useScroll } from "../lists/useScroll";
import { Author } from "../people/Author";
import { Folded, useIsFolded } from "../people/Folded";
import { Person } from "../people/person";
import { Ornament } from "../ui/Images";
import { Time } from "../ui/Time";
import type { Search } from "./address";
import { NothingFound } from "./advice";
import { useSearchText } from "./text";

const HitFields = graphql(`
  fragment HitFields on SearchHit {
    titleHtml snippetHtml
    post {
      __typename
      ... on Article { id createdAt thumbnailUrl authorName author { ...Person } board { id slug name } }
      ... on Comment { id createdAt authorName author { ...Person } article { id title excerpt board { id slug name } } }
    }
  }
`, [Person]);
type Found = ResultOf<typeof HitFields>;
type Hit = Found & { id: string; post: NonNullable<Found["post"]> };

const SearchQuery = graphql(`
  query Search($query: String!, $boardId: ID, $authorId: ID, $kind: PostKind, $order: SearchOrder!, $after: String) {
    search(query: $query, boardId: $boardId, authorId: $authorId, kind: $kind, order: $order, after: $after) {
      nodes { ...HitFields } pageInfo { hasNextPage endCursor }
    }
  }
`, [HitFields]);

const kinds = new Map<string | undefined, "ARTICLE" | "COMMENT">([["articles", "ARTICLE"], ["comments", "COMMENT"]]);

interface Props {
  search: Search;
  boardId: string | undefined;
  authorId: string | undefined;
}

async function readHits({ search, boardId, authorId }: Props, after: string | null): Promise<Answer<Connection<Hit>>> {
  const order = search.order === "newest" ? "NEWEST" : "RELEVANCE";
  const answer = part(await request(SearchQuery, { query: search.q, boardId, authorId, kind: kinds.get(search.kind), order, after }), (data) => data.search);
  return { ...answer, data: { ...answer.data, nodes: answer.data.nodes.map(({ post, ...hit }) => post && { ...hit, post, id: post.id }) } };
}

export function Results(props: Props): ReactNode {
  const s = useSearchText();
  const isGone = useIsGone();
  const list = useScroll("search", (after) => readHits(props, after));
  return (
    <>
      <p className="unseen" role="status">{list.data && s.found(list.data.length, !!list.loadMore)}</p>
      <Scroll list={list} empty={<NothingFound search={props.search} />}>
        {(hits) => <ol className="hits" aria-label={s.results}>{hits.map((hit) => !isGone(hit.id) && <Row key={hit.id} hit={hit} />)}</ol>}
      </Scroll>
    </>
  );
}

function Row({ hit: { id, post, titleHtml, snippetHtml } }: { hit: Hit }): ReactNode {
  const t = useText();
  const s = useSearchText();
  const isComment = post.__typename === "Comment";
  const board = isComment ? post.article?.board : post.board;
  const articleTitle = isComment && post.article ? tabTitleOf(post.article) : "";
  if (useIsFolded(post)) return <li data-place={id}><Folded id={id} /></li>;
  return (
    <li data-place={id}>
      <div>
        <h2>
          {isComment && <span className="tag"><MessageCircle />{s.commentOn}</span>}
          <Link className="headline" dir="auto" to={`/${isComment ? "c" : "a"}/${id}`}>
            {titleHtml ? <Marked html={titleHtml} /> : articleTitle || t.untitled}
          </Link>
        </h2>
        {snippetHtml && <p className="snippet" dir="auto"><Marked html={snippetHtml} /></p>}
        <p className="meta">
          {board && <BoardName board={board} />}
          <Author post={post} />
          <Time at={post.createdAt} />
        </p>
      </div>
      {!isComment && <Ornament className="thumbnail" url={post.thumbnailUrl} />}
    </li>
  );
}

/** Takes only the text and the marks from a title's or a snippet's HTML, so nothing else in it can become markup. */
function Marked({ html }: { html: string }): ReactNode {
  const { childNodes } = new DOMParser().parseFromString(html, "text/html").body;
  return Array.from(childNodes, ({ nodeName, textContent }, index) => (nodeName === "MARK" ? <mark key={index}>{textContent}</mark> : textContent));
}
