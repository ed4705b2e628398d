import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { send, useAction } from "../api/write";
import { useText } from "../i18n";
import { type Role, roles, useRights } from "../session/rights";
import { recheckSession } from "../session/session";
import { Button } from "../ui/Button";
import { Problem } from "../ui/states";

const SetRole = graphql(`mutation SetRole($id: ID!, $role: Role!) { setUserRole(userId: $id, role: $role) { user { id role } } }`);
const SetBanned = graphql(`
  mutation SetBanned($id: ID!, $banned: Boolean!) { setUserBanned(userId: $id, banned: $banned) { user { id banned } } }
`);

/** What staff may do to a user. */
export function Moderation({ user }: { user: { id: string; role: Role; banned: boolean | null } }): ReactNode {
  const t = useText();
  const { isAdmin, outranks } = useRights();
  const { run, busy, error } = useAction();
  const [role, setRole] = useState<Role>();
  const { id } = user;
  const saveRole = async (): Promise<void> => {
    if (!role) return;
    await send(SetRole, { id, role });
    recheckSession(); // It may be the viewer's own.
  };
  return (isAdmin || outranks(user.role)) && (
    <div className="moderation stack">
      <div className="buttons">
        {isAdmin && (
          <>
            <select aria-label={t.role} value={role ?? user.role} onChange={({ target }) => { setRole(target.value as Role); }}>
              {roles.map((choice) => <option key={choice} value={choice}>{t.roles[choice]}</option>)}
            </select>
            <Button busy={busy} onPress={() => { run(saveRole); }}>{t.setRole}</Button>
          </>
        )}
        {outranks(user.role) && (
          <Button busy={busy} onPress={() => { run(() => send(SetBanned, { id, banned: !user.banned })); }}>{user.banned ? t.unban : t.ban}</Button>
        )}
      </div>
      <Problem error={error} />
    </div>
  );
}
