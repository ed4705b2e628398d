import type { ReactNode } from "react";
import { fault, isInDoubt, reasonOf } from "../api/errors";
import { useCurrent } from "../api/facts";
import { graphql } from "../api/graphql";
import { reread } from "../api/read";
import { request } from "../api/request";
import { send } from "../api/write";
import { type Board, BoardFields, BoardName, BoardQuery, boardsKey, useBoards } from "../boards/boards";
import { type Bind, DraftForm } from "../drafts/DraftForm";
import type { Fields } from "../drafts/store";
import { changesOf, useDrafts } from "../drafts/useDraft";
import { useText } from "../i18n";
import { useRights } from "../session/rights";
import { useSession } from "../session/session";
import { Input, TextArea } from "../ui/Form";
import { Pending, Problem, useTitle } from "../ui/states";

const CreateBoard = graphql(`mutation CreateBoard($input: CreateBoardInput!) { createBoard(input: $input) { board { id } } }`);
const UpdateBoard = graphql(`
  mutation UpdateBoard($input: UpdateBoardInput!) { updateBoard(input: $input) { board { ...BoardFields } } }
`, [BoardFields]);

const path = "/admin/boards";
const blank = { slug: "", name: "", description: "", maxCommentDepth: "10" };

function fieldsOf({ name, description, maxCommentDepth }: Board): Fields {
  return { name, description: description ?? "", maxCommentDepth: String(maxCommentDepth) };
}

function settingsOf({ name, description, maxCommentDepth: depth }: Partial<Fields>): { name?: string; description?: string; maxCommentDepth?: number } {
  if (depth !== undefined && !/^\d{1,4}$/.test(depth.trim())) throw fault("NOT_A_NUMBER", "maxCommentDepth");
  return { name, description, maxCommentDepth: depth === undefined ? undefined : Number(depth) };
}

async function create({ slug = "", name = "", ...others }: Partial<Fields>): Promise<void> {
  try {
    await send(CreateBoard, { input: { ...settingsOf(others), slug, name } });
  } catch (error) {
    if (!isInDoubt(error) && reasonOf(error) !== "TAKEN") throw error;
    // An empty board with these very settings is the work of a try whose answer was lost.
    const { board } = (await request(BoardQuery, { slug })).data;
    if (board?.articleCount !== 0 || Object.keys(changesOf({ name, ...others }, fieldsOf(board))).length > 0) throw error;
  } finally {
    void reread([boardsKey]);
  }
}

export function AdminBoards(): ReactNode {
  const t = useText();
  const { isAdmin } = useRights();
  const { viewer } = useSession();
  const boards = useBoards(true);
  useTitle(t.manageBoards);
  if (viewer && !isAdmin) return <Problem error={fault("ADMINS_ONLY")} />;
  return (
    <>
      <header className="page-heading"><h1>{t.manageBoards}</h1></header>
      <div className="panel">{boards.data?.map((board) => <BoardSettings key={board.id} board={board} />) ?? <Pending query={boards} />}</div>
      <section className="panel padded stack" aria-labelledby="new-board">
        <h2 id="new-board">{t.newBoard}</h2>
        <DraftForm home={{ editor: "board", path }} saved={blank} save={create} submitLabel={t.createBoard} fieldOf={{ TAKEN: "slug" }}>
          {(bind) => (
            <>
              <Input label={t.slug} hint={t.slugHint} required autoCapitalize="none" spellCheck={false} {...bind("slug")} />
              <Settings bind={bind} />
            </>
          )}
        </DraftForm>
      </section>
    </>
  );
}

function BoardSettings({ board: given }: { board: Board }): ReactNode {
  const t = useText();
  const board = useCurrent(given);
  const { id, name } = board;
  const editor = `board:${id}`;
  const hasDraft = useDrafts().some((draft) => draft.editor === editor);
  return (
    <details>
      <summary><BoardName board={board} /> <small>/b/{board.slug}</small> {hasDraft && <span className="tag accent">{t.notSavedYet}</span>}</summary>
      <DraftForm
        home={{ editor, path, about: name }} saved={fieldsOf(board)} submitLabel={t.save}
        save={async (changes) => send(UpdateBoard, { input: { id, ...settingsOf(changes) } })}
      >
        {(bind) => <Settings bind={bind} />}
      </DraftForm>
    </details>
  );
}

function Settings({ bind }: { bind: Bind }): ReactNode {
  const t = useText();
  return (
    <>
      <Input label={t.name} required dir="auto" {...bind("name")} />
      <TextArea label={t.description} rows={2} {...bind("description")} />
      <Input label={t.depth} hint={t.depthHint} required inputMode="numeric" {...bind("maxCommentDepth")} />
    </>
  );
}
