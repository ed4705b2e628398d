import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useText } from "../i18n";
import { useSession } from "../session";
import { Input, TextArea } from "../ui/form";
import { SavingForm } from "../ui/SavingForm";
import { Scroll } from "../ui/Scroll";
import { Forbidden, useTitle } from "../ui/states";
import { BoardFields, BoardsQuery } from "./boards";

const CreateBoard = graphql(`mutation CreateBoard($input: CreateBoardInput!) { createBoard(input: $input) { board { id } } }`);
const UpdateBoard = graphql(`
  mutation UpdateBoard($input: UpdateBoardInput!) { updateBoard(input: $input) { board { ...BoardFields } } }
`, [BoardFields]);

const defaultDepth = 10;
const maxDepth = 50;

function settingsFrom(valueOf: (name: string) => string): { name: string; description: string; maxCommentDepth: number } {
  return { name: valueOf("name"), description: valueOf("description"), maxCommentDepth: Number(valueOf("depth")) };
}

export function AdminBoards(): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  useTitle(t.manageBoards);
  if (viewer?.role !== "ADMIN") return <Forbidden />;
  return (
    <div className="narrow">
      <section className="panel">
        <h1>{t.manageBoards}</h1>
        <Scroll query={BoardsQuery} variables={{}} list={(data) => data.boards} empty={t.noBoards}>
          {(boards) => boards.map((board) => (
            <details key={board.id}>
              <summary>{board.name} <small>/b/{board.slug}</small></summary>
              <SavingForm submitLabel={t.save} done={t.saved} save={(send, valueOf) => send(UpdateBoard, { input: { id: board.id, ...settingsFrom(valueOf) } })}>
                <SettingsFields board={board} />
              </SavingForm>
            </details>
          ))}
        </Scroll>
      </section>
      <section className="panel" aria-labelledby="new-board">
        <h2 id="new-board">{t.newBoard}</h2>
        <SavingForm
          submitLabel={t.createBoard} done={t.saved} resets particular={{ CONFLICT: t.slugTaken }}
          save={(send, valueOf) => send(CreateBoard, { input: { slug: valueOf("slug"), ...settingsFrom(valueOf) } })}
        >
          <Input label={t.slug} hint={t.slugHint} name="slug" required autoCapitalize="none" spellCheck={false} />
          <SettingsFields />
        </SavingForm>
      </section>
    </div>
  );
}

function SettingsFields({ board }: { board?: ResultOf<typeof BoardFields> }): ReactNode {
  const t = useText();
  return (
    <>
      <Input label={t.name} name="name" required defaultValue={board?.name} />
      <TextArea label={t.description} name="description" rows={2} defaultValue={board?.description ?? ""} />
      <Input label={t.depth} hint={t.depthHint} name="depth" type="number" required min={1} max={maxDepth} defaultValue={board?.maxCommentDepth ?? defaultDepth} />
    </>
  );
}
