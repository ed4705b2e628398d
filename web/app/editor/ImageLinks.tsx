import { Link2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Fields } from "../drafts/store";
import type { DraftHandle } from "../drafts/useDraft";
import { useText } from "../i18n";
import { Button } from "../ui/Button";
import { TextArea } from "../ui/Form";
import { Images } from "../ui/Images";
import { joinImages, parseImages, partImages } from "./images";

/** How long typing must pause before the images' addresses are tried. */
const pause = 700;

/** An article's images from other sites. Where photos can be uploaded, few want the field, and it waits behind a button beside theirs. */
export function ImageLinks({ handle, addPhotos }: { handle: DraftHandle<Fields>; addPhotos: ReactNode }): ReactNode {
  const t = useText();
  const { photos, links } = partImages(handle.values.images);
  const [wanted, setWanted] = useState<"by the button" | "in use">();
  if (links && !wanted) setWanted("in use");
  return (
    <>
      {addPhotos && (
        <div className="buttons image-sources">
          {addPhotos}
          {!wanted && <Button className="quiet" onPress={() => { setWanted("by the button"); }}><Link2 />{t.linkImage}</Button>}
          <small>{t.photosHint}</small>
        </div>
      )}
      {(!addPhotos || wanted) && (
        <TextArea
          name="images" label={t.imageLinks} hint={t.imagesHint} rows={2} dir="ltr" autoFocus={wanted === "by the button"} readOnly={handle.isSending}
          value={links} onChange={({ target }) => { handle.change("images", joinImages(photos, target.value)); }}
        />
      )}
      <TriedImages images={links} />
    </>
  );
}

/** Shows the images as their addresses are typed, so that a dead one is seen before it is posted. */
function TriedImages({ images }: { images: string }): ReactNode {
  const [settled, setSettled] = useState(images);
  useEffect(() => {
    const timer = setTimeout(() => { setSettled(images); }, pause);
    return () => { clearTimeout(timer); };
  }, [images]);
  return <div className="thumbnails" role="status"><Images images={parseImages(settled)} /></div>;
}
