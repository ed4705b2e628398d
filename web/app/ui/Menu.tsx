import { Ellipsis } from "lucide-react";
import { type ComponentType, type ReactNode, useState } from "react";
import { fault } from "../api/errors";
import type { DropdownProps, MenuItem } from "./Dropdown";
import { toastError } from "./Toast";

interface Props {
  label: string;
  /** What the button shows, if not three dots. */
  children?: ReactNode;
  /** False stands for an item that the viewer is not offered. A menu with none is not shown. */
  items: (MenuItem | false)[];
}

/** A plain button until its first press, which loads the real menu. Its code would be a sixth of the first page's. */
export function Menu({ label, items, children }: Props): ReactNode {
  const [loaded, setLoaded] = useState<{ Dropdown: ComponentType<DropdownProps> }>();
  const offered = items.filter((item) => item !== false);
  const button = { className: children ? "quiet" : "icon", "aria-label": label, children: children ?? <Ellipsis /> };
  const load = (): void => {
    import("./Dropdown").then(setLoaded, () => { toastError(fault("NO_SCRIPT")); });
  };
  if (offered.length === 0) {
    if (loaded) setLoaded(undefined); // It would open by itself when items return.
    return null;
  }
  return loaded ? <loaded.Dropdown button={button} items={offered} /> : <button type="button" aria-haspopup="menu" aria-expanded={false} {...button} onClick={load} />;
}
