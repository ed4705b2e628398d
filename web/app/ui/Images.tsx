import { type ReactNode, useState } from "react";
import { useText } from "../i18n";

export interface Image {
  url: string;
  alt: string | null;
}

/** The API does not know an image's size, so each gets a frame that is the same before and after it loads. */
export function Images({ images }: { images: Image[] }): ReactNode {
  return images.length > 0 && <div className="images">{images.map((image, index) => <Picture key={`${String(index)} ${image.url}`} {...image} />)}</div>;
}

function Picture({ url, alt }: Image): ReactNode {
  const t = useText();
  const [isDead, setDead] = useState(false);
  if (!url.startsWith("https://")) return <span className="picture dead">{t.notHttps} {url}</span>;
  if (isDead) return <span className="picture dead">{t.deadImage} {alt ?? url}</span>;
  return (
    <a href={url} target="_blank" rel="ugc nofollow noreferrer" aria-label={alt ?? t.openImage}>
      <img className="picture" src={url} alt={alt ?? ""} loading="lazy" referrerPolicy="no-referrer" onError={() => { setDead(true); }} />
    </a>
  );
}
