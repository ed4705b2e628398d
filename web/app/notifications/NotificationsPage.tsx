import { CheckCheck } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { useSearchParams } from "react-router";
import { useAccountText } from "../account/text";
import { part, request } from "../api/request";
import { useAction } from "../api/write";
import { useText } from "../i18n";
import { Scroll } from "../lists/Scroll";
import { useScroll } from "../lists/useScroll";
import { Button } from "../ui/Button";
import { Empty, useTitle } from "../ui/states";
import { TabLinks } from "../ui/TabLinks";
import { toastError } from "../ui/Toast";
import { NotificationRow } from "./NotificationRow";
import "./notifications.css";
import { markRead, NotificationsQuery } from "./operations";
import { unread } from "./unread";

export function NotificationsPage(): ReactNode {
  const t = useText();
  const a = useAccountText();
  const { run, busy } = useAction(toastError);
  const unreadOnly = useSearchParams()[0].has("unread");
  const list = useScroll("notifications", async (after) => part(await request(NotificationsQuery, { unreadOnly, after }), (data) => data.notifications));
  const reload = useEffectEvent(list.reload);
  useEffect(() => unread.subscribe(() => { reload(); }), []);
  useTitle(t.notifications);
  const tabs = [{ to: "/notifications", label: a.all, isCurrent: !unreadOnly }, { to: "/notifications?unread", label: a.unread, isCurrent: unreadOnly }];
  return (
    <>
      <header className="page-heading"><h1>{t.notifications}</h1></header>
      <div className="panel">
        <TabLinks label={t.notifications} tabs={tabs}>
          {!!list.data && <Button className="quiet" busy={busy} onPress={() => { run(() => markRead().then(list.reload)); }}><CheckCheck />{a.markAllRead}</Button>}
        </TabLinks>
        <Scroll list={list} empty={<Empty title={unreadOnly ? a.nothingUnread : a.noNotifications} />}>
          {(rows) => <ol className="notifications">{rows.map((row) => <NotificationRow key={row.id} notification={row} />)}</ol>}
        </Scroll>
      </div>
    </>
  );
}
