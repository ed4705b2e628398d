import * as Radix from "@radix-ui/react-dropdown-menu";
import { type ComponentProps, type ReactNode, useRef } from "react";

export interface MenuItem {
  label: string;
  icon: ReactNode;
  isDanger?: boolean;
  onSelect: () => void;
}

export interface DropdownProps {
  button: ComponentProps<"button">;
  items: MenuItem[];
}

/** What Menu becomes once it is pressed, so it begins open. */
export function Dropdown({ button, items }: DropdownProps): ReactNode {
  const trigger = useRef<HTMLButtonElement>(null);
  const selected = useRef<MenuItem>(null);
  // An item acts once the focus is back on the button, so that a dialog that it opens has somewhere to return it.
  const act = (event: Event): void => {
    const item = selected.current;
    if (!item) return;
    selected.current = null;
    event.preventDefault();
    trigger.current?.focus({ preventScroll: true });
    item.onSelect();
  };
  return (
    // A modal one would add a style element, which the Content-Security-Policy forbids.
    <Radix.Root defaultOpen modal={false}>
      <Radix.Trigger {...button} ref={trigger} />
      <Radix.Content className="menu" align="end" sideOffset={4} collisionPadding={8} onCloseAutoFocus={act}>
        {items.map((item) => (
          <Radix.Item key={item.label} className={item.isDanger ? "item danger" : "item"} onSelect={() => { selected.current = item; }}>
            {item.icon}{item.label}
          </Radix.Item>
        ))}
      </Radix.Content>
    </Radix.Root>
  );
}
