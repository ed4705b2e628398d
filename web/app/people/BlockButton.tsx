import type { ReactNode } from "react";
import { detailsOf, Fault } from "../api/errors";
import { learn } from "../api/facts";
import { graphql } from "../api/graphql";
import { send, useAction } from "../api/write";
import { useText } from "../i18n";
import { useRights } from "../session/rights";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { confirm } from "../ui/Dialog";
import { toastError } from "../ui/Toast";
import { noteBlock, useIsBlocked } from "./blocks";
import type { Person } from "./person";

const Block = graphql(`mutation Block($id: ID!) { change: blockUser(userId: $id) { user { id } } }`);
const Unblock = graphql(`mutation Unblock($id: ID!) { change: unblockUser(userId: $id) { user { id } } }`);

export function BlockButton({ user, onChanged }: { user: Person; onChanged?: () => void }): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const { mayWrite } = useRights();
  const { run, busy } = useAction(toastError);
  const isBlocked = useIsBlocked()(user);
  const { id, handle } = user;
  if (!viewer || !mayWrite || viewer.id === id) return null;

  const toggle = async (): Promise<void> => {
    if (!isBlocked && !(await confirm({ title: t.blockTitle(handle), text: t.blockText, action: t.block }))) return;
    await send(isBlocked ? Unblock : Block, { id }).catch((error: unknown) => {
      // The limits on follows and on blocks both name the field `userId`.
      throw new Fault({ ...detailsOf(error), field: "blocks" });
    });
    if (!isBlocked) learn({ id, viewerFollows: false }, { at: performance.now() });
    await noteBlock(viewer.id, id, !isBlocked);
    onChanged?.();
  };
  return <Button className={isBlocked ? undefined : "quiet"} busy={busy} onPress={() => { run(toggle); }}>{isBlocked ? t.unblock : t.block}</Button>;
}
