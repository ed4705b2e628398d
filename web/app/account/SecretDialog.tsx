import { Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useText } from "../i18n";
import { Button } from "../ui/Button";
import { copyFrom } from "../ui/copy";
import { Dialog } from "../ui/Dialog";
import "./account.css";
import { useAccountText } from "./text";

interface Props {
  title: string;
  label: string;
  secret: string;
  close: () => void;
  children: ReactNode;
}

/** Shows what the server gives only once, to be copied. */
export function SecretDialog({ title, label, secret, close, children }: Props): ReactNode {
  const t = useText();
  const a = useAccountText();
  const box = useRef<HTMLTextAreaElement>(null);
  const [isCopied, setCopied] = useState<boolean>();
  return (
    <Dialog title={title} onClose={close}>
      <p>{children}</p>
      <textarea ref={box} className="secret" aria-label={label} readOnly value={secret} onFocus={({ target }) => { target.select(); }} />
      <div className="buttons">
        <span className="meta" role="status">{isCopied !== undefined && (isCopied ? a.copied : a.copyYourself)}</span>
        <Button onPress={close}>{t.close}</Button>
        <Button className="primary" onPress={() => void copyFrom(box.current).then(setCopied)}><Copy />{a.copy}</Button>
      </div>
    </Dialog>
  );
}
