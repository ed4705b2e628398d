import { type ReactNode, useState } from "react";
import { Link, useLocation } from "react-router";
import { fault, reasonOf } from "../api/errors";
import { graphql } from "../api/graphql";
import { request } from "../api/request";
import { useAction } from "../api/write";
import { Button } from "../ui/Button";
import { takeFocus } from "../ui/focus";
import { Notice, Problem, useTitle } from "../ui/states";
import "./account.css";
import { useAccountText } from "./text";

const ConfirmEmail = graphql(`mutation ConfirmEmail($token: String!) { confirmEmail(token: $token) { user { id handle } } }`);

export function ConfirmPage(): ReactNode {
  const token = useLocation().hash.slice(1);
  return <Confirmation key={token} token={token} />;
}

/** It waits for a press. Some mail filters open every link, and would confirm an address that a stranger gave as theirs. */
function Confirmation({ token }: { token: string }): ReactNode {
  const a = useAccountText();
  const { run, busy, error } = useAction();
  const [confirmed, setConfirmed] = useState<{ handle?: string }>();
  const refusal = !token ? fault("BAD_LINK") : reasonOf(error) === "TAKEN" ? fault("TAKEN", "email") : error;
  const isOver = !!confirmed || ["BAD_LINK", "TAKEN"].includes(reasonOf(refusal));
  const confirm = async (): Promise<void> => {
    setConfirmed({ handle: (await request(ConfirmEmail, { token })).data.confirmEmail?.user?.handle });
  };
  useTitle(a.confirmTitle);
  return (
    <div className="panel padded stack gate">
      <h1>{a.confirmTitle}</h1>
      {!isOver && <p>{a.confirmText}</p>}
      {confirmed && <Notice>{a.confirmed(confirmed.handle)}</Notice>}
      <Problem error={refusal} />
      {isOver
        ? <Link className="button" to="/settings/email" replace ref={takeFocus}>{a.toMailSettings}</Link>
        : <Button className="primary" busy={busy} onPress={() => { run(confirm); }}>{a.confirm}</Button>}
    </div>
  );
}
