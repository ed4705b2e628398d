import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useAction } from "../api/query";
import { useText } from "../i18n";
import { outranks, type Role, roles, useSession } from "../session";
import { Form, Submit } from "../ui/form";
import { Problem } from "../ui/states";

const SetRole = graphql(`mutation SetRole($id: ID!, $role: Role!) { setUserRole(userId: $id, role: $role) { user { id role } } }`);
const SetBanned = graphql(`
  mutation SetBanned($id: ID!, $banned: Boolean!) { setUserBanned(userId: $id, banned: $banned) { user { id banned } } }
`);

/** What staff may do to a user. The server checks the same rules. */
export function Moderation({ user }: { user: { id: string; role: Role; banned: boolean | null } }): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const { run, busy, error } = useAction();
  const { id } = user;
  const maySetRole = viewer?.role === "ADMIN";
  const mayBan = outranks(viewer, user.role);
  return (maySetRole || mayBan) && (
    <div className="buttons moderation">
      {maySetRole && (
        <Form className="buttons" onSubmit={(valueOf) => { run((send) => send(SetRole, { id, role: valueOf("role") as Role })); }}>
          <select key={user.role} name="role" aria-label={t.role} defaultValue={user.role}>
            {roles.map((role) => <option key={role} value={role}>{t.roles[role]}</option>)}
          </select>
          <Submit busy={busy}>{t.save}</Submit>
        </Form>
      )}
      {mayBan && (
        <button type="button" onClick={() => { run((send) => send(SetBanned, { id, banned: !user.banned })); }}>{user.banned ? t.unban : t.ban}</button>
      )}
      <Problem error={error} />
    </div>
  );
}
