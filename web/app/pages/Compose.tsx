import type { ReactNode } from "react";
import { Link, Navigate, useNavigate, useParams, useSearchParams } from "react-router";
import { fault } from "../api/errors";
import { useRead } from "../api/read";
import { postArticle, readArticleSource, updateArticle } from "../articles/operations";
import { useTakesArticles } from "../boards/access";
import { BoardName, BoardQuery, useBoards } from "../boards/boards";
import { KeptText } from "../drafts/DraftNotices";
import { saveEdit } from "../drafts/sending";
import { Editor } from "../editor/Editor";
import { useSource } from "../editor/useSource";
import { useText } from "../i18n";
import { useSession } from "../session/session";
import { Empty, Missing, Pending, Problem, useTitle } from "../ui/states";

export function ChooseBoard(): ReactNode {
  const t = useText();
  const boards = useBoards();
  const takesArticles = useTakesArticles();
  const offered = boards.data?.filter(takesArticles);
  const [params] = useSearchParams();
  const named = boards.data?.find(({ id }) => id === params.get("board"));
  useTitle(t.newArticle);
  if (named) return <Navigate to={`/b/${named.slug}/new`} replace />;
  return (
    <>
      <header className="page-heading"><h1>{t.chooseBoard}</h1></header>
      {offered?.length === 0 && <Empty title={t.noBoards} />}
      <div className="tiles">
        {offered?.map((board) => (
          <Link key={board.id} className="panel padded" to={`/b/${board.slug}/new`}><BoardName board={board} /><p dir="auto">{board.description}</p></Link>
        )) ?? <Pending query={boards} />}
      </div>
    </>
  );
}

export function NewArticle(): ReactNode {
  const t = useText();
  const navigate = useNavigate();
  const { slug = "" } = useParams();
  const takesArticles = useTakesArticles();
  const query = useRead(BoardQuery, { slug });
  const board = query.data?.board;
  const path = `/b/${slug}/new`;
  useTitle(board === null ? t.notFound : t.write);
  if (!board) return <><Missing query={query} />{(query.data ?? query.error) && <KeptText path={path} />}</>;
  return (
    <>
      <header className="page-heading"><h1>{t.newArticleIn(board.name)}</h1></header>
      <div className="panel padded">
        <Editor
          key={board.id} home={{ editor: `article:${board.id}`, path, about: board.name }} isArticle label={t.body} submitLabel={t.post}
          obstacle={takesArticles(board) ? undefined : t.errors[board.archived ? "ARCHIVED" : "STAFF_POSTS_ONLY"]}
          send={async (draft, values) => {
            const article = await postArticle(draft, values, board.id);
            return article ? `/a/${article.id}` : `/b/${slug}`;
          }}
          onSent={(posted) => void navigate(posted, { replace: true })} onClose={() => void navigate(`/b/${slug}`, { replace: true })}
        />
      </div>
    </>
  );
}

export function EditArticle(): ReactNode {
  const { id = "" } = useParams();
  return <Edit key={id} id={id} />;
}

function Edit({ id }: { id: string }): ReactNode {
  const t = useText();
  const { writer } = useSession();
  const navigate = useNavigate();
  const source = useSource(id, () => readArticleSource(id));
  const saved = source.data;
  const path = `/a/${id}/edit`;
  useTitle(saved === null ? t.notFound : t.editArticle);
  if (!saved) {
    const isSettled = saved === null || !!source.error;
    return <><Missing query={{ ...source, data: isSettled }} />{isSettled && <KeptText path={path} />}</>;
  }
  // The author is unknown while accounts are down. The server refuses the wrong one anyway.
  if (saved.author && saved.author !== writer?.id) return <Problem error={fault("NOT_AUTHOR")} />;

  const close = (): void => void navigate(`/a/${id}`, { replace: true });
  return (
    <>
      <header className="page-heading"><h1>{t.editArticle}</h1></header>
      <div className="panel padded">
        <Editor
          home={{ editor: `edit:${id}`, path, about: saved.fields.title }} isArticle label={t.body} submitLabel={t.save} saved={saved} onSent={close} onClose={close}
          send={async (draft) => {
            await saveEdit(draft, saved, { reread: source.reread, update: (changes, version) => updateArticle(id, changes, version) });
            return `/a/${id}`;
          }}
        />
      </div>
    </>
  );
}
