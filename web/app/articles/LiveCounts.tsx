import type { ReactNode } from "react";
import { learn, markGone, useIsGone } from "../api/facts";
import { graphql } from "../api/graphql";
import { useLive } from "../api/live";

const Counts = graphql(`
  subscription LiveCounts($ids: [ID!]!) { articleCounts(articleIds: $ids) { articleId deleted likeCount commentCount viewCount } }
`);

const idsPerSubscription = 90;
const maxSubscriptions = 10;

interface Props {
  articles: { id: string }[];
  /** Reads the articles again. After a gap, the subscription does not say which of them were deleted in it. */
  onGap?: () => void;
}

/** Keeps the articles' counts current wherever they show, and marks those that are deleted. Of a very long list it watches the end. */
export function LiveCounts({ articles, onGap }: Props): ReactNode {
  const ids = articles.map(({ id }) => id);
  const starts = ids.map((_, index) => index).filter((index) => index % idsPerSubscription === 0).slice(-maxSubscriptions);
  return starts.map((start, index) => <Watch key={start} ids={ids.slice(start, start + idsPerSubscription)} onGap={index === 0 ? onGap : undefined} />);
}

function Watch({ ids, onGap }: { ids: string[]; onGap?: () => void }): ReactNode {
  const isGone = useIsGone();
  useLive(Counts, ids.every(isGone) ? null : { ids }, {
    onMessage: ({ articleCounts: { articleId: id, deleted, ...counts } }) => {
      if (deleted) markGone(id);
      // A count is null during an outage, and the last known one is better than none.
      else learn({ id, ...counts }, { at: performance.now() }, true);
    },
    onStart: (afterGap) => { if (afterGap) onGap?.(); },
  });
  return null;
}
