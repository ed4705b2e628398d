import { Bell as BellIcon } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { NavLink } from "react-router";
import { graphql } from "../api/graphql";
import { useLive } from "../api/live";
import { useText } from "../i18n";
import { useStore } from "../store";
import { textOfCount, unread } from "./unread";

const UnreadCount = graphql(`subscription UnreadCount { unreadNotificationCount }`);

/** For the header. Key it by the viewer. */
export function Bell(): ReactNode {
  const t = useText();
  const count = useStore(unread);
  // Each start brings the count, so a gap needs no read.
  useLive(UnreadCount, {}, { isQuiet: true, onMessage: (data) => { unread.set(data.unreadNotificationCount); } });
  useEffect(() => () => { unread.set(0); }, []);
  const label = count > 0 ? t.unreadNotifications(textOfCount(count)) : t.notifications;
  return (
    <>
      <NavLink className="button icon bell" to="/notifications" aria-label={label} title={label}>
        <BellIcon />{count > 0 && <span>{textOfCount(count)}</span>}
      </NavLink>
      <span className="unseen" aria-live="polite">{count > 0 && label}</span>
    </>
  );
}
