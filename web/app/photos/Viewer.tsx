import { ChevronLeft, ChevronRight, ExternalLink, X, ZoomIn, ZoomOut } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type TouchEvent, useRef, useState } from "react";
import { useText } from "../i18n";
import { IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { type Image, isTall } from "../ui/Images";
import { usePhotoText } from "./text";
import "./photos.css";

/** In pixels, sideways. */
const leastSwipe = 60;

/** A post's images, one at a time, as large as the screen allows. */
export function Viewer({ images, first, close }: { images: Image[]; first: number; close: () => void }): ReactNode {
  const t = useText();
  const p = usePhotoText();
  const [index, setIndex] = useState(first);
  const [zoom, setZoom] = useState<boolean>();
  const [dead, setDead] = useState<string>();
  const touched = useRef<{ x: number; y: number }>(null);
  const image = images[index];
  if (!image) return null;
  // Fitted to the screen's height, a long screenshot would be a thin line.
  const isZoomed = zoom ?? isTall(image);

  const step = (by: number): void => {
    setIndex((index + by + images.length) % images.length);
    setZoom(undefined);
  };
  const stepByKey = ({ key, target }: KeyboardEvent): void => {
    const scrollsImage = isZoomed && (target as Element).matches(".stage");
    if (!scrollsImage && (key === "ArrowLeft" || key === "ArrowRight")) step(key === "ArrowLeft" ? -1 : 1);
  };
  const beginSwipe = ({ touches }: TouchEvent): void => {
    // A finger on an enlarged image moves around in it.
    const touch = touches.length === 1 && !isZoomed && (visualViewport?.scale ?? 1) <= 1 ? touches[0] : undefined;
    touched.current = touch ? { x: touch.clientX, y: touch.clientY } : null;
  };
  const endSwipe = ({ changedTouches: { 0: touch } }: TouchEvent): void => {
    if (!touch || !touched.current) return;
    const [x, y] = [touch.clientX - touched.current.x, touch.clientY - touched.current.y];
    if (Math.abs(x) > Math.max(leastSwipe, Math.abs(y))) step(-Math.sign(x));
  };

  return (
    <Dialog kind="viewer" title={p.imageOf(index + 1, images.length)} onClose={close} onKeyDown={stepByKey}>
      <div className="buttons">
        <IconButton label={t.close} onClick={close}><X /></IconButton>
        <a className="button icon" href={image.url} target="_blank" rel="ugc nofollow noreferrer" aria-label={p.openInTab} title={p.openInTab}><ExternalLink /></a>
        <IconButton label={p.enlarge} aria-pressed={isZoomed} onClick={() => { setZoom(!isZoomed); }}>{isZoomed ? <ZoomOut /> : <ZoomIn />}</IconButton>
        {images.length > 1 && <IconButton label={t.next} onClick={() => { step(1); }}><ChevronRight /></IconButton>}
        {images.length > 1 && <IconButton label={t.previous} onClick={() => { step(-1); }}><ChevronLeft /></IconButton>}
      </div>
      <div
        className={["stage", isZoomed && "zoomed", isTall(image) && "tall"].filter(Boolean).join(" ")} tabIndex={0} onTouchStart={beginSwipe} onTouchEnd={endSwipe}
        onClick={({ target, currentTarget }) => { if (target === currentTarget) close(); }}
      >
        {dead === image.url ? <p>{t.deadImage} {image.url}</p> : (
          <img key={image.url} src={image.url} alt={image.alt ?? ""} referrerPolicy="no-referrer" onClick={() => { setZoom(!isZoomed); }} onError={() => { setDead(image.url); }} />
        )}
      </div>
      <p className="caption" role="status" dir="auto"><span className="unseen">{p.imageOf(index + 1, images.length)} </span>{image.alt}</p>
    </Dialog>
  );
}
