import type { ReactNode } from "react";
import { Outlet, useMatch } from "react-router";
import { fault } from "../api/errors";
import { useText } from "../i18n";
import { useRights } from "../session/rights";
import { useSession } from "../session/session";
import { Problem, useTitle } from "../ui/states";
import { TabLinks } from "../ui/TabLinks";
import "./staff.css";
import { useStaffText } from "./text";

export function StaffLayout(): ReactNode {
  const t = useText();
  const s = useStaffText();
  const { viewer } = useSession();
  const { isStaff } = useRights();
  const current = useMatch("/staff/:tab")?.params.tab;
  const labels = { queue: t.queue, members: s.members, log: s.log, overview: s.overview, invites: s.invites };
  const tabs = Object.entries(labels).map(([name, label]) => ({ to: `/staff/${name}`, label, isCurrent: name === current }));
  useTitle(tabs.find(({ isCurrent }) => isCurrent)?.label);
  if (!isStaff) return viewer && <Problem error={fault(viewer.banned ? "BANNED" : "STAFF_ONLY")} />;
  return (
    <>
      <header className="page-heading"><h1>{t.moderation}</h1></header>
      <div className="panel">
        <TabLinks label={t.moderation} tabs={tabs} />
        <Outlet />
      </div>
    </>
  );
}
