import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { part, request } from "../api/request";
import { useAction } from "../api/write";
import { BoardName } from "../boards/boards";
import { useText } from "../i18n";
import { Scroll } from "../lists/Scroll";
import { useScroll } from "../lists/useScroll";
import { BanTerms, Reason } from "../moderation/notices";
import { isArticle, postPath } from "../moderation/post";
import { Name, Person, UserLink } from "../people/person";
import { useRights } from "../session/rights";
import { Button } from "../ui/Button";
import { Empty, Notice } from "../ui/states";
import { Time } from "../ui/Time";
import { ActionFields } from "./actions";
import { Progress } from "./Progress";
import { Choose, type Selection, SelectionBar, useSelection } from "./selection";
import { useStaffText } from "./text";
import { undo } from "./undo";

const LogFields = graphql(`
  fragment LogFields on ModerationAction { ...ActionFields createdAt role board { id slug name } actor { ...Person } user { ...Person } undoneBy { ...Person } }
`, [ActionFields, Person]);
type Logged = ResultOf<typeof LogFields>;

const LogQuery = graphql(`
  query Log($userId: ID, $after: String) { moderationLog(userId: $userId, after: $after) { nodes { ...LogFields } pageInfo { hasNextPage endCursor } } }
`, [LogFields]);
const UserId = graphql(`query UserId($handle: String!) { user(handle: $handle) { id } }`);

export function LogPage(): ReactNode {
  const s = useStaffText();
  const { outranks } = useRights();
  const handle = useSearchParams()[0].get("user");
  const list = useScroll("log", async (after) => {
    const userId = handle ? part(await request(UserId, { handle }), (data) => data.user).data.id : null;
    return part(await request(LogQuery, { userId, after }), (data) => data.moderationLog);
  });
  const mayUndo = ({ kind, user, undoneAt }: Logged): boolean => !undoneAt && (kind === "HIDE" || (kind === "BAN" && outranks(user?.role ?? "MEMBER")));
  const selection = useSelection(list.data?.filter(mayUndo) ?? []);
  return (
    <>
      {handle && <Notice action={<Link className="button" to="/staff/log">{s.wholeLog}</Link>}>{s.logOf(handle)}</Notice>}
      <SelectionBar selection={selection}><UndoButton actions={selection.chosen} /></SelectionBar>
      <Scroll list={list} empty={<Empty title={s.emptyLog} />}>
        {(actions) => <ol className="entries">{actions.map((action) => <Entry key={action.id} action={action} selection={selection} />)}</ol>}
      </Scroll>
    </>
  );
}

function Entry({ action, selection }: { action: Logged; selection: Selection<Logged> }): ReactNode {
  const t = useText();
  const s = useStaffText();
  const { kind, user, actor, postIds, undoneAt, undoneBy } = action;
  // A newer server may know more kinds.
  const kinds: Partial<Record<string, string>> = s.kinds;
  const label = kinds[kind] ?? kind;
  return (
    <li data-place={action.id}>
      <Choose selection={selection} row={action} name={user ? `${label} @${user.handle}` : label} />
      <div>
        <div className="meta lead">
          <strong className={undoneAt ? "kind undone" : "kind"}>{label}</strong>
          {postIds.map((id, index) => <Link key={id} className="read-on" to={postPath(id)}>{isArticle(id) ? s.article : s.comment}{postIds.length > 1 && ` ${String(index + 1)}`}</Link>)}
          {user && <>{postIds.length > 0 && s.writtenBy}<UserLink user={user} /></>}
          {action.board && <>→ <BoardName board={action.board} /></>}
          {action.role && <span className="tag">→ {t.roles[action.role]}</span>}
          {action.hidesPosts && <span className="tag accent">{s.everythingHidden}</span>}
        </div>
        <p className="terms">{kind === "BAN" ? <BanTerms ban={action} /> : <Reason text={action.reason} />}</p>
        <p className="meta">{s.doneBy} {actor ? <Name user={actor} /> : s.operator} <Time at={action.createdAt} /></p>
        {undoneAt && <p className="meta"><span className="tag">{s.undone}</span> <Name user={undoneBy} /> <Time at={undoneAt} /></p>}
        <Progress action={action} />
      </div>
      {selection.rows.includes(action) && <UndoButton actions={[action]} />}
    </li>
  );
}

function UndoButton({ actions }: { actions: Logged[] }): ReactNode {
  const s = useStaffText();
  const { run, busy } = useAction();
  return <Button className="undo" busy={busy} onPress={() => { run(() => undo(actions)); }}><Undo2 />{s.undo}</Button>;
}
