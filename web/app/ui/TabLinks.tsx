import type { ReactNode } from "react";
import { Link } from "react-router";

interface Props {
  label: string;
  tabs: { to: string; label: ReactNode; isCurrent: boolean }[];
  /** Controls at the end of the row. */
  children?: ReactNode;
}

/** Tabs that each have an address, and so are links. */
export function TabLinks({ label, tabs, children }: Props): ReactNode {
  return (
    <div className="tab-row">
      <nav className="tabs" aria-label={label}>
        {tabs.map((tab) => <Link key={tab.to} to={tab.to} aria-current={tab.isCurrent ? "page" : undefined}>{tab.label}</Link>)}
      </nav>
      {children}
    </div>
  );
}
