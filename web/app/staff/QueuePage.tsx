import { Ban, Check, EyeOff, FlagOff } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../api/write";
import { useText } from "../i18n";
import { Scroll } from "../lists/Scroll";
import { PostMenu } from "../moderation/menus";
import { Name } from "../people/person";
import { useRights } from "../session/rights";
import { Button } from "../ui/Button";
import { Empty } from "../ui/states";
import { Time } from "../ui/Time";
import { toastError } from "../ui/Toast";
import { QueuedPost } from "./QueuedPost";
import { Choose, type Selection, SelectionBar, useSelection } from "./selection";
import { approve, ban, dismiss, hide } from "./tasks";
import { useStaffText } from "./text";
import { type QueueItem, useQueue } from "./useQueue";

export function QueuePage(): ReactNode {
  const s = useStaffText();
  const list = useQueue();
  const selection = useSelection(list.data ?? []);
  return (
    <>
      <SelectionBar selection={selection}><Verdicts items={selection.chosen} /></SelectionBar>
      <Scroll list={list} empty={<Empty title={s.emptyQueue} />}>
        {(items) => <ol className="entries">{items.map((item) => <Entry key={item.id} item={item} selection={selection} />)}</ol>}
      </Scroll>
    </>
  );
}

function Entry({ item, selection }: { item: QueueItem; selection: Selection<QueueItem> }): ReactNode {
  const t = useText();
  const s = useStaffText();
  const { reports, reportCount } = item;
  const post = item.post?.state === "DELETED" ? null : item.post;
  return (
    <li data-place={item.id}>
      <Choose selection={selection} row={item} name={s.postBy(post?.author?.handle ?? t.unknown)} />
      <div className="stack close">
        {post ? <QueuedPost post={post} /> : <p className="meta lead">{s.deletedPost}</p>}
        {reportCount > 0 && (
          <ul className="reports" aria-label={s.reports(reportCount)}>
            {reports.map(({ reporter, reason, note, createdAt }, index) => (
              <li key={index}>
                <p className="meta"><strong>{t.reportReasons[reason]}</strong><Name user={reporter} /><Time at={createdAt} /></p>
                {note && <p className="reason" dir="auto">{note}</p>}
              </li>
            ))}
            {reportCount > reports.length && <li className="meta">{s.moreReports(reportCount - reports.length)}</li>}
          </ul>
        )}
        <div className="buttons">
          <Verdicts items={[item]} />
          {post && <PostMenu post={post} />}
        </div>
      </div>
    </li>
  );
}

/** The buttons for one row or several. Each acts on those that it can. */
function Verdicts({ items }: { items: QueueItem[] }): ReactNode {
  const t = useText();
  const s = useStaffText();
  const { outranks } = useRights();
  const { run, busy } = useAction(toastError);
  const idsOf = (test: (item: QueueItem) => boolean): string[] => items.filter(test).map(({ id }) => id);
  const held = items.flatMap(({ post }) => (post?.state === "HELD" ? [post] : []));
  const reported = idsOf(({ reportCount }) => reportCount > 0);
  const inSight = idsOf(({ post }) => post?.state === "LIVE" || post?.state === "HELD");
  const authors = new Map(items.flatMap(({ post }) => (post?.author && outranks(post.author.role) ? [[post.author.id, post.author] as const] : [])));
  const isSpam = items.every(({ reports }) => reports.some(({ reason }) => reason === "SPAM"));
  return (
    <>
      {held.length > 0 && <Button busy={busy} onPress={() => { run(() => approve(held)); }}><Check />{t.approve}</Button>}
      {reported.length > 0 && <Button busy={busy} onPress={() => { run(() => dismiss(reported)); }}><FlagOff />{s.dismiss}</Button>}
      {inSight.length > 0 && <Button onPress={() => { hide(inSight); }}><EyeOff />{t.hide}</Button>}
      {authors.size > 0 && <Button className="grave" onPress={() => { ban([...authors.values()], isSpam); }}><Ban />{authors.size > 1 ? s.banAuthors : t.banAuthor}</Button>}
    </>
  );
}
