import { type CSSProperties, type MouseEvent, type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { useText } from "../i18n";
import { openDialog } from "./DialogHost";

/** `facts` keeps an article's attachments as one value, so every query asks for the same fields of them. */
export const ImageFields = graphql(`fragment ImageFields on Attachment { url alt thumbnailUrl width height }`);

/** Only an uploaded one has a thumbnail and a known size. */
export interface Image {
  url: string;
  alt: string | null;
  thumbnailUrl?: string | null;
  width?: number | null;
  height?: number | null;
}

/** Width over height. A narrower image is shown by its top. */
const leastRatio = 0.4;

export function isUploaded(url: string): boolean {
  return url.startsWith("/media/");
}

export function isTall({ width, height }: Image): boolean {
  return !!width && !!height && width / height < leastRatio;
}

/** The variables by which `.picture.sized` has its shape before it loads. */
export function shapeOf({ width, height }: Image): Record<string, string> | undefined {
  return width && height ? { "--width": `${String(width)}px`, "--ratio": String(Math.max(leastRatio, width / height)) } : undefined;
}

/** For a click on the link around an image. With a key held, or if the viewer cannot be loaded, it stays a link. */
export function viewImage(event: Pick<MouseEvent, "ctrlKey" | "metaKey" | "shiftKey" | "preventDefault">, images: Image[], index: number): void {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  import("../photos/Viewer").then(
    ({ Viewer }) => { openDialog((close) => <Viewer images={images} first={index} close={close} />); },
    () => open(images[index]?.url, "_blank", "noreferrer"),
  );
}

/** Each image has a frame that is the same before and after it loads: its own shape if it is alone and that is known. */
export function Images({ images, isInList }: { images: Image[]; isInList?: boolean }): ReactNode {
  return images.length > 0 && (
    <div className="images">
      {images.map((image, index) => (
        <Picture
          key={`${String(index)} ${image.url}`} image={image} shape={images.length === 1 ? shapeOf(image) : undefined}
          // A long screenshot's thumbnail is only a few pixels wide.
          source={(isInList && !isTall(image) ? image.thumbnailUrl : null) ?? image.url}
          onClick={(event) => { viewImage(event, images, index); }}
        />
      ))}
    </div>
  );
}

interface PictureProps {
  image: Image;
  source: string;
  shape: CSSProperties | undefined;
  onClick: (event: MouseEvent) => void;
}

function Picture({ image, source, shape, onClick }: PictureProps): ReactNode {
  const t = useText();
  const [isDead, setDead] = useState(false);
  const { url, alt } = image;
  const frame = ["picture", shape ? "sized" : isUploaded(url) && "filled", isTall(image) && "tall"].filter(Boolean).join(" ");
  if (!url.startsWith("https://") && !isUploaded(url)) return <span className="picture dead">{t.notHttps} {url}</span>;
  if (isDead) return <span className="picture dead">{t.deadImage} {alt ?? url}</span>;
  return (
    <a className="enlarges" href={url} target="_blank" rel="ugc nofollow noreferrer" aria-label={alt ?? t.openImage} aria-haspopup="dialog" onClick={onClick}>
      <img className={frame} style={shape} loading="lazy" src={source} alt={alt ?? ""} referrerPolicy="no-referrer" onError={() => { setDead(true); }} />
    </a>
  );
}

/** A small picture that adds nothing for a screen reader, and goes away if it cannot be loaded. */
export function Ornament({ url, className }: { url: string | null | undefined; className?: string }): ReactNode {
  const [dead, setDead] = useState<string>();
  return url && url !== dead && <img className={className} loading="lazy" src={url} alt="" onError={() => { setDead(url); }} />;
}
