import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useLoaded } from "../api/read";
import { type Answer, part, request } from "../api/request";
import { useText } from "../i18n";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Pending } from "../ui/states";
import { Time } from "../ui/Time";
import { isArticle } from "./post";

const ArticleHistory = graphql(`
  query ArticleHistory($id: ID!) { post: article(id: $id) { version title body createdAt editedAt revisions { version title body createdAt } } }
`);
const CommentHistory = graphql(`
  query CommentHistory($id: ID!) { post: comment(id: $id) { version body createdAt editedAt revisions { version body createdAt } } }
`);

interface Version {
  version: number;
  title?: string | null;
  body: string | null;
  createdAt: string;
}

/** The present version, and then the earlier ones. */
async function readVersions(id: string): Promise<Answer<Version[]>> {
  const answer: Answer<{ post: (Version & { editedAt: string | null; revisions: Version[] | null }) | null }> =
    isArticle(id) ? await request(ArticleHistory, { id }) : await request(CommentHistory, { id });
  return part(answer, ({ post }) => post?.revisions && [{ ...post, createdAt: post.editedAt ?? post.createdAt }, ...post.revisions]);
}

/** Versions are shown as they were typed, so that a link's address cannot hide behind its words. */
export function HistoryDialog({ id, close }: { id: string; close: () => void }): ReactNode {
  const t = useText();
  const query = useLoaded(["history", id], () => readVersions(id), { fresh: true });
  return (
    <Dialog title={t.history} onClose={close}>
      {!query.data ? <Pending query={query} /> : (
        <ol className="stack versions">
          {query.data.map(({ version, title, body, createdAt }, index) => (
            <li key={version} className="stack close">
              <p className="meta">{t.version(version)} <Time at={createdAt} /> {index === 0 && <span className="tag accent">{t.currentVersion}</span>}</p>
              <p className="plain-text" dir="auto" tabIndex={0}>{title && <strong>{`${title}\n`}</strong>}{body}</p>
            </li>
          ))}
        </ol>
      )}
      <div className="buttons"><Button onPress={close}>{t.close}</Button></div>
    </Dialog>
  );
}
