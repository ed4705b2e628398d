import { type ReactNode, useEffect, useState } from "react";
import { useCurrent } from "../api/facts";
import { graphql } from "../api/graphql";
import { useRead } from "../api/read";
import type { Action } from "./actions";
import { refresh } from "./refresh";
import { useStaffText } from "./text";

const ActionProgress = graphql(`query ActionProgress($id: ID!) { moderationAction(id: $id) { id finished progress undoneAt } }`);

const pollInterval = 1000;

/** Follows an action that is still at work. The server does not know the total, so the bar has no length. */
export function Progress({ action }: { action: Action }): ReactNode {
  const s = useStaffText();
  const { finished, progress } = useCurrent(action);
  const [hasWorked, setHasWorked] = useState(!finished);
  if (!finished && !hasWorked) setHasWorked(true);
  useRead(ActionProgress, { id: action.id }, { enabled: !finished, refetchInterval: pollInterval });
  useEffect(() => { if (hasWorked && finished) refresh(); }, [hasWorked, finished]);
  return hasWorked && (
    <span className="meta progress">
      {!finished && <label><progress />{s.working(progress)}</label>}
      <span role="status">{finished && s.finished}</span>
    </span>
  );
}
