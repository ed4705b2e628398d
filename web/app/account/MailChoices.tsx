import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { useLoaded } from "../api/read";
import { part, request } from "../api/request";
import { send, useAction } from "../api/write";
import { useText } from "../i18n";
import type { Notification } from "../notifications/operations";
import { Check } from "../ui/choices";
import { Form, Submit } from "../ui/Form";
import { Pending } from "../ui/states";
import { useAccountText } from "./text";

type Kind = Notification["kind"];

const MailedKinds = graphql(`query MailedKinds { viewer { id mailedNotifications } }`);
const SetMailedKinds = graphql(`mutation SetMailedKinds($kinds: [NotificationKind!]!) { setMailedNotifications(kinds: $kinds) { user { id } } }`);

const kinds: readonly Kind[] = ["COMMENT", "REPLY", "MENTION", "FOLLOW", "LIKE", "MODERATION"];

/** It has a query of its own, so that the address can be changed while notifications are down. */
export function MailChoices({ hasAddress }: { hasAddress: boolean }): ReactNode {
  const a = useAccountText();
  const query = useLoaded(["mailed kinds"], async () => part(await request(MailedKinds, {}), (data) => data.viewer?.mailedNotifications), { fresh: true });
  return (
    <section className="panel padded stack" aria-labelledby="mail-choices">
      <h2 id="mail-choices">{a.mailChoices}</h2>
      {!hasAddress && <p className="explanation">{a.mailNeedsAddress}</p>}
      {query.data ? <Choices initial={query.data} /> : <Pending query={query} />}
    </section>
  );
}

function Choices({ initial }: { initial: Kind[] }): ReactNode {
  const t = useText();
  const a = useAccountText();
  const { run, busy, error } = useAction();
  const [chosen, setChosen] = useState(initial);
  const [saved, setSaved] = useState<Kind[]>();
  const isChanged = kinds.some((kind) => chosen.includes(kind) !== (saved ?? initial).includes(kind));
  const save = async (): Promise<void> => {
    await send(SetMailedKinds, { kinds: chosen });
    setSaved(chosen);
  };
  return (
    <Form error={error} onSubmit={() => { run(save); }}>
      <fieldset>
        <legend>{a.mailMeWhen}</legend>
        {kinds.map((kind) => (
          <Check
            key={kind} label={a.mailKinds[kind]} checked={chosen.includes(kind)}
            onChange={({ target }) => { setChosen(target.checked ? [...chosen, kind] : chosen.filter((other) => other !== kind)); }}
          />
        ))}
      </fieldset>
      <div className="buttons">
        <span className="meta" role="status">{isChanged ? t.notSavedYet : saved && t.saved}</span>
        <Submit busy={busy}>{t.save}</Submit>
      </div>
    </Form>
  );
}
