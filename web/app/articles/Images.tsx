import type { ReactNode } from "react";

export function Images({ images }: { images: { url: string; alt: string | null }[] }): ReactNode {
  return images.length > 0 && (
    <div className="images">
      {images.map(({ url, alt }, index) => <img key={index} src={url} alt={alt ?? ""} loading="lazy" referrerPolicy="no-referrer" />)}
    </div>
  );
}
