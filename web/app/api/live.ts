import { useEffect, useEffectEvent } from "react";
import { type AnyVariables, type TypedDocumentNode, useClient } from "urql";
import { connection, retryDelay } from "./client";
import { graphql } from "./graphql";

interface Listener<Data> {
  onMessage?: (data: Data) => void;
  /** Called once messages flow again, after some may have been missed. */
  onGap?: () => void;
}

/** Keeps a subscription open through dropped sockets and through errors that end it. */
export function useLive<Data, Variables extends AnyVariables>(
  subscription: TypedDocumentNode<Data, Variables>,
  variables: Variables | null,
  listener: Listener<Data> = {},
): void {
  const client = useClient();
  const onMessage = useEffectEvent((data: Data) => listener.onMessage?.(data));
  const onGap = useEffectEvent(() => listener.onGap?.());
  const encoded = variables && JSON.stringify(variables);

  useEffect(() => {
    if (!encoded) return;
    let attempt = 0;
    let retry: number | undefined;
    const open = (): { unsubscribe: () => void } =>
      client.subscription(subscription, JSON.parse(encoded) as Variables).subscribe(({ data, error }) => {
        if (data) {
          attempt = 0;
          onMessage(data);
        } else if (error && error.graphQLErrors[0]?.extensions.code !== "NOT_FOUND") {
          clearTimeout(retry);
          retry = window.setTimeout(() => {
            current.unsubscribe();
            current = open();
            onGap();
          }, retryDelay(attempt++));
        }
      });
    let current = open();
    const reconnected = (): void => { onGap(); };
    connection.addEventListener("reconnect", reconnected);
    return () => {
      clearTimeout(retry);
      current.unsubscribe();
      connection.removeEventListener("reconnect", reconnected);
    };
  }, [client, subscription, encoded]);
}

const LiveCounts = graphql(`
  subscription LiveCounts($ids: [ID!]!) {
    articleCounts(articleIds: $ids) { articleId deleted likeCount commentCount viewCount }
  }
`);

/** Keeps the articles' counts current in the cache, and so wherever they show. */
export function useLiveCounts(ids: string[], onDeleted?: (id: string) => void): void {
  useLive(LiveCounts, ids.length > 0 ? { ids } : null, {
    onMessage: ({ articleCounts }) => {
      if (articleCounts.deleted) onDeleted?.(articleCounts.articleId);
    },
  });
}
