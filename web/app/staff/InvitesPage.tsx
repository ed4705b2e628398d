import { Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useRead } from "../api/read";
import { send, useAction } from "../api/write";
import { numberOf } from "../drafts/settings";
import { useLanguage } from "../i18n";
import { Name, Person } from "../people/person";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { copyFrom } from "../ui/copy";
import { confirm } from "../ui/Dialog";
import { Form, Input, Submit } from "../ui/Form";
import { Empty, Gaps, Notice, Pending } from "../ui/states";
import { dateAndTime } from "../ui/Time";
import { toast, toastError } from "../ui/Toast";
import { refresh } from "./refresh";
import { useStaffText } from "./text";

const InvitesQuery = graphql(`query Invites { invites { code usesLeft expiresAt createdBy { ...Person } } }`, [Person]);
type Invite = NonNullable<ResultOf<typeof InvitesQuery>["invites"]>[number];

const CreateInvite = graphql(`mutation CreateInvite($uses: Int! = 1, $days: Int! = 7) { createInvite(uses: $uses, days: $days) { code } }`);
const RevokeInvite = graphql(`mutation RevokeInvite($code: String!) { revokeInvite(code: $code) { code } }`);

export function InvitesPage(): ReactNode {
  const s = useStaffText();
  const { site } = useSession();
  const query = useRead(InvitesQuery, {});
  const invites = query.data?.invites;
  return (
    <>
      {site.signUp !== "INVITE" && <Notice>{s.invitesNotNeeded}</Notice>}
      <NewInvite onTried={query.reload} />
      {invites ? <Gaps query={query} /> : <Pending query={query} />}
      {invites?.length === 0 && <Empty title={s.noInvites} />}
      <ol className="entries invites">{invites?.map((invite) => <Entry key={invite.code} invite={invite} />)}</ol>
    </>
  );
}

/** The list is read after a failure too, as it shows an invite whose answer was lost. */
function NewInvite({ onTried }: { onTried: () => void }): ReactNode {
  const s = useStaffText();
  const { run, busy, error } = useAction();
  const [uses, setUses] = useState("1");
  const [days, setDays] = useState("7");
  const create = async (): Promise<void> => {
    await send(CreateInvite, { uses: numberOf(uses, "uses"), days: numberOf(days, "days") }).finally(onTried);
  };
  return (
    <Form className="filters" aria-label={s.newInvite} error={error} onSubmit={() => { run(create); }}>
      <Input name="uses" label={s.uses} required inputMode="numeric" value={uses} onChange={({ target }) => { setUses(target.value); }} />
      <Input name="days" label={s.validDays} required inputMode="numeric" value={days} onChange={({ target }) => { setDays(target.value); }} />
      <Submit busy={busy}>{s.createInvite}</Submit>
    </Form>
  );
}

function Entry({ invite: { code, usesLeft, expiresAt, createdBy } }: { invite: Invite }): ReactNode {
  const { language } = useLanguage();
  const s = useStaffText();
  const { run, busy } = useAction(toastError);
  const box = useRef<HTMLInputElement>(null);
  const link = `${location.origin}/sign-up?${new URLSearchParams({ invite: code }).toString()}`;
  const copy = async (): Promise<void> => {
    toast((await copyFrom(box.current)) ? s.copied : s.copyYourself);
  };
  const revoke = async (): Promise<void> => {
    if (await confirm({ title: s.revokeTitle, text: s.revokeText, action: s.revoke })) await send(RevokeInvite, { code }).finally(refresh);
  };
  return (
    <li data-place={code}>
      <input ref={box} aria-label={s.inviteLink} readOnly value={link} />
      <div className="buttons">
        <p className="meta">
          <span className="tag">{s.usesLeft(usesLeft)}</span>
          <span>{s.expires(dateAndTime(expiresAt, language))}</span>
          <Name user={createdBy} />
        </p>
        <Button onPress={() => void copy()}><Copy />{s.copy}</Button>
        <Button className="grave" busy={busy} onPress={() => { run(revoke); }}>{s.revoke}</Button>
      </div>
    </li>
  );
}
