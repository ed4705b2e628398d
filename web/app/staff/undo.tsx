import { currentText } from "../i18n";
import { explain } from "../i18n/explain";
import { toast } from "../ui/Toast";
import { type Action, undoAction } from "./actions";
import { Progress } from "./Progress";
import { refresh } from "./refresh";
import { currentStaffText } from "./text";

/** Long enough to see what an action did, and to think better of it. */
const undoDuration = 20_000;

/** A toast for work that is still going on stays, and shows how far that is. */
function tell(text: string, actions: Action[], button?: { label: string; run: () => void }): void {
  const unfinished = actions.filter(({ finished }) => !finished);
  const duration = unfinished.length > 0 ? Infinity : button && undoDuration;
  toast(text, button, { duration, detail: unfinished.map((action) => <Progress key={action.id} action={action} />) });
  refresh();
}

export function offerUndo(text: string, actions: Action[]): void {
  tell(text, actions, { label: currentStaffText().undo, run: () => void undo(actions) });
}

/** To repeat an undo changes nothing, so after a failure all of them are offered again. */
export async function undo(actions: Action[]): Promise<void> {
  const undone: Action[] = [];
  try {
    for (const action of actions) undone.push((await undoAction(action.id)) ?? action);
    tell(currentStaffText().undid, undone);
  } catch (error) {
    tell(explain(currentText(), error), undone, { label: currentText().tryAgain, run: () => void undo(actions) });
  }
}
