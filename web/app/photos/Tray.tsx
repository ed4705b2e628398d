import { ImageOff, RotateCw, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useCallback, useId, useState } from "react";
import { addressOn, isMark } from "../editor/images";
import { useText } from "../i18n";
import { useStore } from "../store";
import { Button } from "../ui/Button";
import { retry, type Upload, uploads } from "./queue";
import { explainUpload, isWorthRetrying, usePhotoText } from "./text";
import "./photos.css";

export interface TrayProps {
  /** As in a draft's `images`. */
  lines: string[];
  isSending: boolean;
  onChange: (lines: string[]) => void;
  /** Takes the focus from the button that has gone with its photo. */
  onRemoved: () => void;
}

const maxAltLength = 500;

/** An editor's photos, each with its description and how its upload is going. */
export function Tray({ lines, isSending, onChange, onRemoved }: TrayProps): ReactNode {
  const p = usePhotoText();
  const known = useStore(uploads);
  const rows = lines.map((line) => {
    const address = addressOn(line);
    return { address, alt: line.slice(address.length + 1), upload: known.find(({ mark, result }) => mark === address || result?.url === address) };
  });
  const onTheirWay = rows.filter(({ upload }) => upload?.state === "waiting" || upload?.state === "sending").length;
  const haveArrived = rows.some(({ upload }) => upload) && !rows.some(({ address }) => isMark(address));
  let status = haveArrived ? p.uploaded : "";
  if (onTheirWay > 0) status = isSending ? p.postWaits : p.uploading(onTheirWay);
  return (
    <div className="tray">
      <ol aria-label={p.photos}>
        {rows.map((row, index) => (
          <Photo
            // The mark outlasts its place in the draft, so the description keeps the focus as the upload ends.
            key={row.upload?.mark ?? `${row.address} ${String(rows.slice(0, index).filter(({ address }) => address === row.address).length)}`}
            {...row} number={index + 1} isSending={isSending}
            describe={(alt) => { onChange(lines.with(index, alt ? `${row.address} ${alt}` : row.address)); }}
            remove={() => {
              onRemoved();
              onChange(lines.toSpliced(index, 1));
            }}
          />
        ))}
      </ol>
      <p className={isSending && onTheirWay > 0 ? "meta" : "unseen"} role="status">{status}</p>
    </div>
  );
}

interface PhotoProps {
  address: string;
  alt: string;
  /** Absent if it was added before this page was loaded. */
  upload: Upload | undefined;
  number: number;
  isSending: boolean;
  describe: (alt: string) => void;
  remove: () => void;
}

function Photo({ address, alt, upload, number, isSending, describe, remove }: PhotoProps): ReactNode {
  const t = useText();
  const p = usePhotoText();
  const id = useId();
  const [isDead, setDead] = useState(false);
  const isOnItsWay = upload?.state === "waiting" || upload?.state === "sending";
  const name = upload?.file.name ?? nameIn(address);
  const source = upload?.result?.thumbnailUrl ?? address;
  const removeLabel = isOnItsWay ? p.cancelUpload(number) : p.removePhoto(number);

  let problem = isDead ? p.erased : undefined;
  if (upload?.state === "failed") problem = explainUpload(t, p, upload.error);
  else if (!upload && isMark(address)) problem = p.interrupted;

  let picture: ReactNode = <ImageOff />;
  if (!isMark(address) && !isDead) picture = <img src={source} alt="" onError={() => { setDead(true); }} />;
  else if (upload && (isOnItsWay || isWorthRetrying(upload.error))) picture = <FilePreview file={upload.file} />;

  return (
    <li className={isOnItsWay ? "on-its-way" : undefined}>
      <span className="preview-frame">{picture}</span>
      <div>
        <input
          id={id} aria-label={p.descriptionOf(number)} placeholder={p.describe} dir="auto" autoComplete="off" maxLength={maxAltLength}
          value={alt} readOnly={isSending} onKeyDown={keepFromPosting} onChange={({ target }) => { describe(target.value); }}
        />
        {isOnItsWay && <Progress label={p.uploadOf(number)} share={upload.progress} />}
        {problem && <p className="field-error" role="alert">{name && <><bdi>{name}</bdi>: </>}{problem}</p>}
      </div>
      {upload?.state === "failed" && isWorthRetrying(upload.error) && (
        <Button
          className="icon" aria-label={p.retryUpload(number)} title={t.tryAgain}
          onPress={() => {
            document.getElementById(id)?.focus();
            retry(upload.mark);
          }}
        >
          <RotateCw />
        </Button>
      )}
      <Button className="icon" aria-label={removeLabel} title={removeLabel} busy={isSending && !isOnItsWay} onPress={remove}><X /></Button>
    </li>
  );
}

/** Enter in a field of one line would send the form. With Ctrl, the form still takes it. */
function keepFromPosting(event: KeyboardEvent): void {
  if (event.key === "Enter") event.preventDefault();
}

function nameIn(address: string): string | null {
  // Unlike decodeURIComponent, this takes any text.
  return isMark(address) ? new URLSearchParams(`name=${address.slice(address.indexOf("/") + 1)}`).get("name") : null;
}

/** Once all has been sent, the server still has to scale it, for a time that nobody knows. */
export function Progress({ label, share }: { label: string; share: number }): ReactNode {
  return <progress aria-label={label} value={share < 1 ? share : undefined} />;
}

function FilePreview({ file }: { file: File }): ReactNode {
  const [isDead, setDead] = useState(false);
  const show = useCallback((image: HTMLImageElement) => {
    const address = URL.createObjectURL(file);
    image.src = address;
    return () => { URL.revokeObjectURL(address); };
  }, [file]);
  return isDead ? <ImageOff /> : <img ref={show} alt="" decoding="async" onError={() => { setDead(true); }} />;
}
