import * as Radix from "@radix-ui/react-tabs";
import type { ReactNode } from "react";

interface Props {
  label: string;
  tabs: { name: string; label: string; panel: ReactNode }[];
  selected: string;
  onSelect: (name: string) => void;
  /** Controls at the end of the row of tabs. */
  children?: ReactNode;
}

/** Panels within one page. A hidden one stays mounted, and so keeps its caret and its undo. For tabs with addresses, see TabLinks. */
export function Tabs({ label, tabs, selected, onSelect, children }: Props): ReactNode {
  return (
    <Radix.Root value={selected} onValueChange={onSelect}>
      <div className="tab-row">
        <Radix.List className="tabs" aria-label={label}>
          {tabs.map((tab) => <Radix.Trigger key={tab.name} value={tab.name}>{tab.label}</Radix.Trigger>)}
        </Radix.List>
        {children}
      </div>
      {tabs.map(({ name, panel }) => <Radix.Content key={name} value={name} forceMount hidden={name !== selected} tabIndex={-1}>{panel}</Radix.Content>)}
    </Radix.Root>
  );
}
