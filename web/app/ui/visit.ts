import { useState } from "react";
import { useLocation } from "react-router";

const listsKept = 50;
const lists = new Map<string, string[]>();

/** Names this entry of the history. The key alone is "default" for every page that was typed in. */
export function useVisit(): string {
  const { key, pathname } = useLocation();
  return key + pathname;
}

/** A list in a component's state that Back finds as it was left. Key the component by useVisit. */
export function useVisitList(name: string): [string[], (list: string[]) => void] {
  const key = `${useVisit()} ${name}`;
  const [list, setList] = useState(() => lists.get(key) ?? []);
  return [list, (changed) => {
    lists.set(key, changed);
    if (lists.size > listsKept) lists.delete(lists.keys().next().value ?? "");
    setList(changed);
  }];
}
