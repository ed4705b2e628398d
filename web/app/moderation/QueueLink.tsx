import { Flag } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql } from "../api/graphql";
import { useLoaded } from "../api/read";
import { request } from "../api/request";
import { useLanguage } from "../i18n";

const QueueSize = graphql(`query QueueSize { moderationQueue(first: 1) { totalCount } }`);

export const queueSizeKey = "queue size";
/** No subscription follows the queue. */
const pollInterval = 20_000;
/** The server counts no further. */
const maxCounted = 1000;

/** For the header: how many posts wait for staff. */
export function QueueLink(): ReactNode {
  const { t, language } = useLanguage();
  const size = useLoaded([queueSizeKey], () => request(QueueSize, {}), { refetchInterval: pollInterval }).data?.moderationQueue?.totalCount ?? 0;
  return (
    <Link className="button quiet queue-link" to="/staff/queue" title={t.queue}>
      <Flag />
      <span className="unseen">{t.queue} </span>
      {size > 0 && <span className="tag accent">{size.toLocaleString(language)}{size >= maxCounted && "+"}</span>}
    </Link>
  );
}
