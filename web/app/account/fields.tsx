import type { ReactNode } from "react";
import { useText } from "../i18n";
import { useSession } from "../session/session";
import { Input, Password } from "../ui/Form";

interface Props {
  value: string;
  onChange: (value: string) => void;
}

/** Asks for the password again, before something that whoever finds a signed-in browser must not do. */
export function OwnPassword({ value, onChange }: Props): ReactNode {
  const t = useText();
  const { writer } = useSession();
  return (
    <>
      {/* It tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={writer?.handle ?? ""} />
      <Password label={t.password} name="password" autoComplete="current-password" value={value} onChange={({ target }) => { onChange(target.value); }} />
    </>
  );
}

export function Address({ label, value, onChange }: Props & { label: string }): ReactNode {
  return <Input label={label} name="email" type="email" required autoComplete="email" dir="ltr" value={value} onChange={({ target }) => { onChange(target.value); }} />;
}
