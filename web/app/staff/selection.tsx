import { type ReactNode, useEffect, useRef, useState } from "react";
import { rescueFocus } from "./refresh";
import { useStaffText } from "./text";

export interface Selection<Row> {
  /** Those that can be chosen. */
  rows: Row[];
  chosen: Row[];
  set: (rows: Row[], isChosen: boolean) => void;
}

/** A row that leaves the list is no longer chosen, also if it comes back. */
export function useSelection<Row extends { id: string }>(rows: Row[]): Selection<Row> {
  const [ids, setIds] = useState<string[]>([]);
  const chosen = rows.filter(({ id }) => ids.includes(id));
  if (chosen.length < ids.length) setIds(chosen.map(({ id }) => id));
  const lastCount = useRef(0);
  useEffect(() => {
    if (rows.length < lastCount.current) rescueFocus();
    lastCount.current = rows.length;
  }, [rows.length]);
  return {
    rows, chosen,
    set: (some, isChosen) => {
      const changed = some.map(({ id }) => id);
      setIds([...ids.filter((id) => !changed.includes(id)), ...(isChosen ? changed : [])]);
    },
  };
}

/** A row's checkbox, or a gap if it cannot be chosen. */
export function Choose<Row extends { id: string }>({ selection, row, name }: { selection: Selection<Row>; row: Row; name: string }): ReactNode {
  const s = useStaffText();
  const isAmong = (rows: Row[]): boolean => rows.some(({ id }) => id === row.id);
  if (!isAmong(selection.rows)) return <span />;
  return (
    <label className="check">
      <input type="checkbox" aria-label={s.choose(name)} checked={isAmong(selection.chosen)} onChange={({ target }) => { selection.set([row], target.checked); }} />
    </label>
  );
}

/** Stays above the rows. Its children are the buttons for those that are chosen. */
export function SelectionBar<Row>({ selection: { rows, chosen, set }, children }: { selection: Selection<Row>; children: ReactNode }): ReactNode {
  const s = useStaffText();
  const isAll = chosen.length === rows.length;
  return rows.length > 0 && (
    <div className="selection" role="group" aria-label={s.chosen(chosen.length)}>
      <label className="check">
        <input
          type="checkbox" aria-label={s.chooseAll} checked={isAll} onChange={() => { set(rows, !isAll); }}
          ref={(box) => { if (box) box.indeterminate = chosen.length > 0 && !isAll; }}
        />
        <span>{chosen.length > 0 ? s.chosen(chosen.length) : s.chooseAll}</span>
      </label>
      {chosen.length > 0 && <div className="buttons">{children}</div>}
    </div>
  );
}
