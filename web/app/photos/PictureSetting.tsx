import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useAction } from "../api/write";
import { useText } from "../i18n";
import { Button } from "../ui/Button";
import { PickButton } from "./PickButton";
import { explainUpload, usePhotoText } from "./text";
import { Progress } from "./Tray";
import { upload } from "./upload";
import "./photos.css";

interface Props {
  label: string;
  hint: string;
  isSet: boolean;
  /** Null removes the picture. */
  save: (url: string | null) => Promise<unknown>;
  /** The picture as it is now. */
  children: ReactNode;
}

/** One picture of the settings. It is saved as soon as it has been uploaded. */
export function PictureSetting({ label, hint, isSet, save, children }: Props): ReactNode {
  const t = useText();
  const p = usePhotoText();
  const id = useId();
  const { run, busy, error } = useAction();
  const [progress, setProgress] = useState<number>();
  const [isSaved, setSaved] = useState(false);
  const sending = useRef<AbortController>(null);
  const pickButton = useRef<HTMLButtonElement>(null);
  // An upload that ended on another page might be saved for another user, and nobody would see it fail.
  useEffect(() => () => sending.current?.abort(), []);

  const replace = async (file?: File): Promise<void> => {
    const { signal } = (sending.current = new AbortController());
    setSaved(false);
    setProgress(file && 0);
    try {
      const uploaded = file && (await upload(file, signal, setProgress).finally(() => { setProgress(undefined); }));
      await save(uploaded?.url ?? null);
      setSaved(true);
    } catch (failure) {
      if (!signal.aborted) throw failure;
    }
  };
  const isUploading = progress !== undefined;
  const cancelOrRemove = (): void => {
    pickButton.current?.focus();
    if (isUploading) sending.current?.abort();
    else run(replace);
  };
  return (
    <div className="picture-setting" role="group" aria-labelledby={id}>
      {children}
      <div>
        <p id={id}>{label}</p>
        <small>{hint}</small>
        <div className="buttons">
          <PickButton ref={pickButton} busy={busy} onPick={([file]) => { if (file) run(() => replace(file)); }}>{p.choose}</PickButton>
          {(isUploading || isSet) && <Button className="quiet" busy={busy && !isUploading} onPress={cancelOrRemove}>{isUploading ? t.cancel : p.remove}</Button>}
          <span className="meta" role="status">{isSaved && t.saved}</span>
        </div>
        {isUploading && <Progress label={p.uploading(1)} share={progress} />}
        {!!error && <p className="field-error" role="alert">{explainUpload(t, p, error)}</p>}
      </div>
    </div>
  );
}
