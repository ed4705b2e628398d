import { Ban, UserCheck } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useSearchParams } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { part, request } from "../api/request";
import { useAction } from "../api/write";
import { useLanguage, useText } from "../i18n";
import { Scroll } from "../lists/Scroll";
import { useScroll } from "../lists/useScroll";
import { UserMenu } from "../moderation/menus";
import { BanTerms } from "../moderation/notices";
import { Avatar, Person, UserLink } from "../people/person";
import { roles, useRights } from "../session/rights";
import { Button } from "../ui/Button";
import { Select } from "../ui/choices";
import { Form, Input } from "../ui/Form";
import { Empty } from "../ui/states";
import { toastError } from "../ui/Toast";
import { Choose, type Selection, SelectionBar, useSelection } from "./selection";
import { ban, liftBans } from "./tasks";
import { useStaffText } from "./text";

const MemberFields = graphql(`fragment MemberFields on User { ...Person createdAt email banned ban { reason until } }`, [Person]);
type Member = ResultOf<typeof MemberFields>;

const MembersQuery = graphql(`
  query Members($handlePrefix: String, $role: Role, $banned: Boolean, $after: String) {
    users(handlePrefix: $handlePrefix, role: $role, banned: $banned, after: $after) { nodes { ...MemberFields } pageInfo { hasNextPage endCursor } }
  }
`, [MemberFields]);

export function MembersPage(): ReactNode {
  const t = useText();
  const s = useStaffText();
  const { outranks } = useRights();
  const { run, busy } = useAction(toastError);
  const [params] = useSearchParams();
  const filter = {
    handlePrefix: params.get("handle"),
    role: roles.find((role) => role === params.get("role")),
    banned: params.has("banned") ? params.get("banned") === "yes" : null,
  };
  const list = useScroll("members", async (after) => part(await request(MembersQuery, { ...filter, after }), (data) => data.users));
  const selection = useSelection(list.data?.filter(({ role }) => outranks(role)) ?? []);
  const banned = selection.chosen.filter((member) => member.banned);
  return (
    <>
      <Filters />
      <SelectionBar selection={selection}>
        {banned.length > 0 && <Button busy={busy} onPress={() => { run(() => liftBans(banned)); }}><UserCheck />{t.unban}</Button>}
        <Button className="grave" onPress={() => { ban(selection.chosen); }}><Ban />{t.ban}</Button>
      </SelectionBar>
      <Scroll list={list} empty={<Empty title={s.noMembers} />}>
        {(members) => <ol className="entries">{members.map((member) => <Entry key={member.id} member={member} selection={selection} />)}</ol>}
      </Scroll>
    </>
  );
}

/** The filters are in the address, so that Back returns to them. */
function Filters(): ReactNode {
  const t = useText();
  const s = useStaffText();
  const [params, setParams] = useSearchParams();
  const handle = useRef<HTMLInputElement>(null);
  const apply = (change: Record<string, string>): void => {
    const wanted = { ...Object.fromEntries(params), handle: handle.current?.value.trim().replace(/^@/, "") ?? "", ...change };
    setParams(Object.entries(wanted).filter(([, value]) => value), { replace: true });
  };
  return (
    <Form className="filters" error={undefined} onSubmit={() => { apply({}); }}>
      <Input name="handle" label={s.handlePrefix} type="search" autoCapitalize="none" spellCheck={false} ref={handle} defaultValue={params.get("handle") ?? ""} />
      <button type="submit">{s.search}</button>
      <Select name="role" label={t.role} options={[["", s.any], ...Object.entries(t.roles)]} value={params.get("role") ?? ""} onChange={({ target }) => { apply({ role: target.value }); }} />
      <Select
        name="banned" label={s.standing} options={[["", s.any], ["yes", t.banned], ["no", s.notBanned]]}
        value={params.get("banned") ?? ""} onChange={({ target }) => { apply({ banned: target.value }); }}
      />
    </Form>
  );
}

function Entry({ member, selection }: { member: Member; selection: Selection<Member> }): ReactNode {
  const { t, language } = useLanguage();
  return (
    <li data-place={member.id}>
      <Choose selection={selection} row={member} name={`@${member.handle}`} />
      <div>
        <div className="meta lead">
          <Avatar user={member} />
          <UserLink user={member} />
          <span>{t.joined(new Date(member.createdAt).toLocaleDateString(language, { dateStyle: "medium" }))}</span>
          {member.email && <bdi>{member.email}</bdi>}
          {member.banned && <span className="tag accent">{t.banned}</span>}
        </div>
        {member.ban && <p className="terms"><BanTerms ban={member.ban} /></p>}
      </div>
      <UserMenu user={member} />
    </li>
  );
}
