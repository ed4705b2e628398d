import type { ReactNode } from "react";
import { fault, isInDoubt, reasonOf } from "../api/errors";
import { useCurrent } from "../api/facts";
import { graphql } from "../api/graphql";
import { reread } from "../api/read";
import { request } from "../api/request";
import { send, useAction } from "../api/write";
import { BoardTags } from "../boards/access";
import { type Board, BoardFields, BoardName, BoardQuery, boardsKey, useBoards } from "../boards/boards";
import { type Bind, DraftForm } from "../drafts/DraftForm";
import { Flag, flagOf, numberOf, textOfFlag } from "../drafts/settings";
import type { Fields } from "../drafts/store";
import { changesOf, useDrafts } from "../drafts/useDraft";
import { useText } from "../i18n";
import { useRights } from "../session/rights";
import { useSession } from "../session/session";
import { refresh } from "../staff/refresh";
import { useStaffText } from "../staff/text";
import { Button } from "../ui/Button";
import { Select } from "../ui/choices";
import { confirm } from "../ui/Dialog";
import { Input, TextArea } from "../ui/Form";
import { Pending, Problem, useTitle } from "../ui/states";
import { toast, toastError } from "../ui/Toast";

const CreateBoard = graphql(`mutation CreateBoard($input: CreateBoardInput!) { createBoard(input: $input) { board { id } } }`);
const UpdateBoard = graphql(`
  mutation UpdateBoard($input: UpdateBoardInput!) { updateBoard(input: $input) { board { ...BoardFields } } }
`, [BoardFields]);
const DeleteBoard = graphql(`mutation DeleteBoard($id: ID!) { deleteBoard(id: $id) { deletedId } }`);

const path = "/admin/boards";
const blank = { slug: "", name: "", description: "", maxCommentDepth: "10", readers: "EVERYONE", writers: "MEMBERS", position: "0" };

function fieldsOf({ name, description, maxCommentDepth, readers, writers, position, archived }: Board): Fields {
  return { name, description: description ?? "", maxCommentDepth: String(maxCommentDepth), readers, writers, position: String(position), archived: textOfFlag(archived) };
}

function settingsOf(fields: Partial<Fields>): Partial<Pick<Board, "name" | "description" | "maxCommentDepth" | "readers" | "writers" | "position">> {
  return {
    name: fields.name,
    description: fields.description,
    maxCommentDepth: numberOf(fields.maxCommentDepth, "maxCommentDepth"),
    readers: fields.readers as Board["readers"] | undefined,
    writers: fields.writers as Board["writers"] | undefined,
    position: numberOf(fields.position, "position"),
  };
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

async function update(id: string, changes: Partial<Fields>): Promise<void> {
  await send(UpdateBoard, { input: { id, ...settingsOf(changes), archived: flagOf(changes.archived) } });
  if (changes.position !== undefined) void reread([boardsKey]);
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
  const s = useStaffText();
  const board = useCurrent(given);
  const { id, name } = board;
  const editor = `board:${id}`;
  const hasDraft = useDrafts().some((draft) => draft.editor === editor);
  const { run, busy } = useAction(toastError);
  const remove = async (): Promise<void> => {
    if (!(await confirm({ title: s.deleteBoardTitle(name), text: s.deleteBoardText, action: t.delete }))) return;
    await send(DeleteBoard, { id }).finally(refresh);
    toast(s.boardDeleted);
  };
  return (
    <details>
      <summary>
        <BoardName board={board} /> <small>/b/{board.slug}</small> <BoardTags board={board} /> {hasDraft && <span className="tag accent">{t.notSavedYet}</span>}
      </summary>
      <DraftForm
        home={{ editor, path, about: name }} saved={fieldsOf(board)} submitLabel={t.save} save={(changes) => update(id, changes)}
        buttons={<Button className="quiet grave" busy={busy} onPress={() => { run(remove); }}>{s.deleteBoard}</Button>}
      >
        {(bind) => (
          <>
            <Settings bind={bind} />
            <Flag label={t.archived} hint={s.archivedHint} {...bind("archived")} />
          </>
        )}
      </DraftForm>
    </details>
  );
}

function Settings({ bind }: { bind: Bind }): ReactNode {
  const t = useText();
  const s = useStaffText();
  const audiences = Object.entries(s.audiences);
  return (
    <>
      <Input label={t.name} required dir="auto" {...bind("name")} />
      <TextArea label={t.description} rows={2} {...bind("description")} />
      <div className="pair">
        <Select label={s.whoReads} options={audiences} {...bind("readers")} />
        <Select label={s.whoPosts} hint={s.whoPostsHint} options={audiences.filter(([audience]) => audience !== "EVERYONE")} {...bind("writers")} />
        <Input label={t.depth} hint={t.depthHint} required inputMode="numeric" {...bind("maxCommentDepth")} />
        <Input label={s.position} hint={s.positionHint} required {...bind("position")} />
      </div>
    </>
  );
}
