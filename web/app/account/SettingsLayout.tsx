import type { ReactNode } from "react";
import { Outlet, useMatch } from "react-router";
import { useText } from "../i18n";
import { useSession } from "../session/session";
import { useTitle } from "../ui/states";
import { TabLinks } from "../ui/TabLinks";
import "./account.css";
import { useAccountText } from "./text";

export function SettingsLayout(): ReactNode {
  const t = useText();
  const a = useAccountText();
  const { site } = useSession();
  const current = useMatch("/settings/:tab")?.params.tab;
  const tabs = Object.entries(a.tabs)
    .filter(([name]) => name !== "email" || site.sendsMail)
    .map(([name, label]) => ({ to: `/settings/${name}`, label, isCurrent: name === current }));
  useTitle(tabs.find(({ isCurrent }) => isCurrent)?.label ?? t.settings);
  return (
    <>
      <header className="page-heading"><h1>{t.settings}</h1></header>
      <div className="panel settings-tabs"><TabLinks label={t.settings} tabs={[{ to: "/settings", label: t.profile, isCurrent: !current }, ...tabs]} /></div>
      <Outlet />
    </>
  );
}
