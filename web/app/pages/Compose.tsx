import type { ReactNode } from "react";
import { useNavigate, useParams } from "react-router";
import { useClient } from "urql";
import { graphql, type ResultOf } from "../api/graphql";
import { usePageQuery } from "../api/query";
import { createArticle } from "../articles/create";
import { type blank, formatImages, parseImages } from "../editor/draft";
import { Editor } from "../editor/Editor";
import { useText } from "../i18n";
import { useSession } from "../session";
import { Forbidden, Missing, useTitle } from "../ui/states";
import { BoardQuery } from "./boards";

export function NewArticle(): ReactNode {
  const t = useText();
  const navigate = useNavigate();
  const { slug = "" } = useParams();
  const query = usePageQuery(BoardQuery, { slug });
  const board = query.data?.board;
  useTitle(board === null ? t.notFound : t.write);
  if (!board) return <Missing query={query} />;
  return (
    <section className="panel narrow">
      <h1>{t.newArticleIn(board.name)}</h1>
      <Editor
        key={board.id} name={`article:${board.id}`} isArticle label={t.body} submitLabel={t.post}
        submit={async (send, draft) => {
          const article = await createArticle(send, board.id, draft);
          await navigate(article ? `/a/${article.id}` : `/b/${slug}`, { replace: true });
        }}
      />
    </section>
  );
}

const Source = graphql(`fragment Source on Article { id title body version attachments { url alt } }`);
const SourceQuery = graphql(`query ArticleSource($id: ID!) { article(id: $id) { ...Source author { id } } }`, [Source]);
const UpdateArticle = graphql(`
  mutation UpdateArticle($input: UpdateArticleInput!) { updateArticle(input: $input) { article { ...Source bodyHtml excerpt editedAt } } }
`, [Source]);

function textOf({ title, body, attachments, version }: ResultOf<typeof Source>): typeof blank {
  return { title: title ?? "", body, images: formatImages(attachments), version };
}

export function EditArticle(): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const client = useClient();
  const navigate = useNavigate();
  const { id = "" } = useParams();
  const query = usePageQuery(SourceQuery, { id });
  const article = query.data?.article;
  useTitle(article === null ? t.notFound : t.editArticle);
  if (!article) return <Missing query={query} />;
  if (article.author?.id !== viewer?.id) return query.error ? <Missing query={query} /> : <Forbidden />;

  const close = (): void => void navigate(`/a/${id}`, { replace: true });
  const reload = async (): Promise<typeof blank | undefined> => {
    const latest = (await client.query(SourceQuery, { id }, { requestPolicy: "network-only" })).data?.article;
    return latest ? textOf(latest) : undefined;
  };
  return (
    <section className="panel narrow">
      <h1>{t.editArticle}</h1>
      <Editor
        key={id} name={`edit:${id}`} isArticle label={t.body} submitLabel={t.save} onClose={close} editing={{ saved: textOf(article), reload }}
        submit={(send, { title, body, images, version }) =>
          send(UpdateArticle, { input: { id, expectedVersion: version, title, body, attachments: parseImages(images) } }).then(close)}
      />
    </section>
  );
}
