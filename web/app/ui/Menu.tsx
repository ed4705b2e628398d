import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Ellipsis } from "lucide-react";
import { type ReactNode, useRef } from "react";

export interface MenuItem {
  label: string;
  icon: ReactNode;
  isDanger?: boolean;
  onSelect: () => void;
}

interface Props {
  label: string;
  /** What the button shows, if not three dots. */
  children?: ReactNode;
  /** False stands for an item that the viewer is not offered. A menu with none is not shown. */
  items: (MenuItem | false)[];
}

export function Menu({ label, items, children }: Props): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const selected = useRef<MenuItem>(null);
  const offered = items.filter((item) => item !== false);
  // An item acts once the focus is back on the button, so that a dialog that it opens has somewhere to return it.
  const act = (event: Event): void => {
    const item = selected.current;
    if (!item) return;
    selected.current = null;
    event.preventDefault();
    button.current?.focus({ preventScroll: true });
    item.onSelect();
  };
  return offered.length > 0 && (
    // A modal one would add a style element, which the Content-Security-Policy forbids.
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger ref={button} className={children ? "quiet" : "icon"} aria-label={label}>{children ?? <Ellipsis />}</Dropdown.Trigger>
      <Dropdown.Content className="menu" align="end" sideOffset={4} collisionPadding={8} onCloseAutoFocus={act}>
        {offered.map((item) => (
          <Dropdown.Item key={item.label} className={item.isDanger ? "item danger" : "item"} onSelect={() => { selected.current = item; }}>
            {item.icon}{item.label}
          </Dropdown.Item>
        ))}
      </Dropdown.Content>
    </Dropdown.Root>
  );
}
