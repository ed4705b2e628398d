import { type ReactNode, useState } from "react";
import { fault } from "../api/errors";
import { graphql } from "../api/graphql";
import { send } from "../api/write";
import { useBoards } from "../boards/boards";
import { useText } from "../i18n";
import { FormDialog, NoteDialog } from "../moderation/FormDialog";
import { postPath } from "../moderation/post";
import { type Person, profilePath } from "../people/person";
import { roles } from "../session/rights";
import { recheckSession } from "../session/session";
import { Check, Select } from "../ui/choices";
import { Pending } from "../ui/states";
import { toast } from "../ui/Toast";
import { type Action, banUser, hidePosts, inBatches } from "./actions";
import { refresh } from "./refresh";
import { useStaffText } from "./text";
import { offerUndo } from "./undo";

const MoveArticle = graphql(`mutation MoveArticle($id: ID!, $boardId: ID!) { moveArticle(articleId: $id, boardId: $boardId) { article { id pinned } } }`);
const SetRole = graphql(`mutation SetRole($id: ID!, $role: Role!) { setUserRole(userId: $id, role: $role) { user { id role } } }`);

const banDays = [1, 3, 7, 30, 365];

interface Closable {
  close: () => void;
}

/** Takes an action for each item, and offers to undo them all. If one fails, the next try goes on from there. */
function useSeries<Item>(items: Item[]): (take: (item: Item) => Promise<Action | null>, describe: (done: Item[]) => string) => Promise<void> {
  const [taken] = useState<(Action | null)[]>([]);
  return async (take, describe) => {
    try {
      for (const item of items.slice(taken.length)) taken.push(await take(item));
    } finally {
      if (taken.length > 0) offerUndo(describe(items.slice(0, taken.length)), taken.filter((action) => action !== null));
    }
  };
}

export function HideDialog({ ids, close }: Closable & { ids: string[] }): ReactNode {
  const t = useText();
  const s = useStaffText();
  const takeAll = useSeries(inBatches(ids));
  const [first = ""] = ids;
  return (
    <NoteDialog
      title={s.hideTitle(ids.length)} submitLabel={t.hide} close={close}
      home={{ editor: `hide:${first}`, path: postPath(first) }} note={{ name: "reason", label: s.reason, hint: s.hideHint }}
      submit={(reason) => takeAll((batch) => hidePosts(batch, reason), (done) => s.hid(done.flat().length))}
    />
  );
}

export function BanDialog({ users, areSpammers, close }: Closable & { users: Person[]; areSpammers: boolean }): ReactNode {
  const t = useText();
  const s = useStaffText();
  const [days, setDays] = useState(areSpammers ? "" : "7");
  const [hidesPosts, setHidesPosts] = useState(areSpammers);
  const takeAll = useSeries(users);
  const namesOf = (some: Person[]): string => s.users(some.map(({ handle }) => handle));
  const [first = { id: "", handle: "" }] = users;
  return (
    <NoteDialog
      title={s.banTitle(namesOf(users))} submitLabel={t.ban} close={close}
      home={{ editor: `ban:${first.id}`, path: profilePath(first), about: namesOf(users) }} note={{ name: "reason", label: s.reason, hint: s.banHint }}
      submit={(reason) => takeAll(
        ({ id }) => banUser(id, { reason, days: days ? Number(days) : null, hidePosts: hidesPosts }),
        (done) => (hidesPosts ? s.purged : s.banned)(namesOf(done)),
      )}
    >
      {users.length > 1 && <p className="meta">{users.map(({ id, handle }) => <span key={id}>@<bdi>{handle}</bdi></span>)}</p>}
      <Select
        name="until" label={s.banLength} value={days} onChange={({ target }) => { setDays(target.value); }}
        options={[...banDays.map((n): [string, string] => [String(n), s.days(n)]), ["", s.noEnd]]}
      />
      <Check label={s.hideEverything} hint={s.hideEverythingHint} checked={hidesPosts} onChange={({ target }) => { setHidesPosts(target.checked); }} />
    </NoteDialog>
  );
}

export function MoveDialog({ id, from, close }: Closable & { id: string; from: string | undefined }): ReactNode {
  const t = useText();
  const s = useStaffText();
  const query = useBoards();
  const [boardId, setBoardId] = useState<string>();
  const boards = query.data?.filter((board) => board.id !== from && !board.archived);
  const target = boards?.find((board) => board.id === boardId) ?? boards?.[0];
  const submit = async (): Promise<void> => {
    if (!target) throw fault("NO_BOARD");
    await send(MoveArticle, { id, boardId: target.id }).finally(refresh);
    toast(s.moved(target.name));
  };
  return (
    <FormDialog title={s.moveTitle} submitLabel={t.move} submit={submit} close={close}>
      {!boards && <Pending query={query} />}
      {boards?.length === 0 && <p>{s.noOtherBoard}</p>}
      {boards && target && (
        <Select
          name="boardId" label={s.moveTo} hint={s.moveHint} value={target.id} onChange={(event) => { setBoardId(event.target.value); }}
          options={boards.map((board) => [board.id, board.readers === "EVERYONE" ? board.name : `${board.name} (${t.readers[board.readers]})`])}
        />
      )}
    </FormDialog>
  );
}

export function RoleDialog({ user, close }: Closable & { user: Person }): ReactNode {
  const t = useText();
  const s = useStaffText();
  const [role, setRole] = useState(user.role);
  const submit = async (): Promise<void> => {
    await send(SetRole, { id: user.id, role });
    toast(s.roleSet(user.handle, t.roles[role]));
    recheckSession(); // It may be the viewer's own.
  };
  return (
    <FormDialog title={s.roleTitle(user.handle)} submitLabel={t.changeRole} submit={submit} close={close}>
      <fieldset>
        <legend className="unseen">{t.role}</legend>
        {roles.map((choice) => <Check key={choice} type="radio" name="role" label={t.roles[choice]} hint={s.roleHints[choice]} checked={choice === role} onChange={() => { setRole(choice); }} />)}
      </fieldset>
    </FormDialog>
  );
}
