import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { AnyVariables, TypedDocumentNode } from "urql";
import { present, usePageQuery } from "../api/query";
import { useText } from "../i18n";
import { Empty, Gaps, Pending } from "./states";
import { useVisit, useVisitList } from "./visit";

interface Connection<Node> {
  nodes: (Node | null)[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

interface Props<Data, Variables extends AnyVariables, Node> {
  /** It takes $after besides the variables. */
  query: TypedDocumentNode<Data, Variables>;
  variables: Variables;
  list: (data: Data) => Connection<Node> | null | undefined;
  empty: ReactNode;
  children: (nodes: Node[]) => ReactNode;
}

/** A cursor list that grows as the reader nears its end. Each page is a query of its own. */
export function Scroll<Data, Variables extends AnyVariables, Node>(props: Props<Data, Variables, Node>): ReactNode {
  return <Pages key={useVisit()} {...props} />;
}

function Pages<Data, Variables extends AnyVariables, Node>(props: Props<Data, Variables, Node>): ReactNode {
  const [cursors, setCursors] = useVisitList("cursors");
  const extend = (cursor: string): void => {
    if (!cursors.includes(cursor)) setCursors([...cursors, cursor]);
  };
  return [null, ...cursors].map((after, index) => (
    <Page key={after} after={after} extend={index === cursors.length ? extend : undefined} {...props} />
  ));
}

function Page<Data, Variables extends AnyVariables, Node>({
  query, variables, list, empty, children, after, extend,
}: Props<Data, Variables, Node> & { after: string | null; extend?: (cursor: string) => void }): ReactNode {
  const loaded = usePageQuery(query, { ...variables, after });
  const connection = loaded.data && list(loaded.data);
  if (!connection) return <Pending query={loaded} />;
  const next = connection.pageInfo.hasNextPage ? connection.pageInfo.endCursor : null;
  if (!after && !next && connection.nodes.length === 0) return empty && <Empty>{empty}</Empty>;
  return (
    <>
      <Gaps query={loaded} />
      {children(present(connection.nodes))}
      {next && extend && !loaded.stale && <More load={() => { extend(next); }} />}
    </>
  );
}

/** A button, for the keyboard, that presses itself as it comes near the screen. */
function More({ load }: { load: () => void }): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const onNear = useEffectEvent(load);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) onNear();
    }, { rootMargin: "400px" });
    if (button.current) observer.observe(button.current);
    return () => { observer.disconnect(); };
  }, []);
  return <button type="button" className="more" ref={button} onClick={load}>{useText().more}</button>;
}
