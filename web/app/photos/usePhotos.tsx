import { ImagePlus } from "lucide-react";
import { type ComponentProps, type ComponentType, type DragEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { fault } from "../api/errors";
import type { Fields } from "../drafts/store";
import type { DraftHandle } from "../drafts/useDraft";
import { joinImages, parseImages, partImages } from "../editor/images";
import { useText } from "../i18n";
import { useFeatures } from "../session/features";
import { useRights } from "../session/rights";
import { Problem } from "../ui/states";
import { toast } from "../ui/Toast";
import { PickButton } from "./PickButton";
import { enqueue } from "./queue";
import type { TrayProps } from "./Tray";

/** The server's limit on an article's attachments. */
const maxImages = 10;

interface Photos {
  /** For the form, which takes images that are pasted or dropped anywhere in it. */
  zone: Pick<ComponentProps<"form">, "onPaste" | "onDragOver" | "onDragLeave" | "onDrop"> & { "data-drop"?: string };
  /** False where the site or the writer cannot upload. */
  button: ReactNode;
  tray: ReactNode;
}

/** The parts of an editor that put photos in its draft's `images`. */
export function usePhotos(handle: DraftHandle<Fields>, onAdded: () => void): Photos {
  const t = useText();
  const { takesUploads = false } = useFeatures();
  const isOffered = useRights().mayWrite && takesUploads;
  const isOpen = isOffered && !handle.isSending;
  const button = useRef<HTMLButtonElement>(null);
  const [isDraggedOver, setDraggedOver] = useState(false);
  const { photos, links } = partImages(handle.values.images);
  const setPhotos = (lines: string[]): void => { handle.change("images", joinImages(lines, links)); };

  const add = (files: File[]): void => {
    const room = Math.max(0, maxImages - parseImages(handle.values.images).length);
    if (files.length > room) toast(t.tooManyPhotos(maxImages));
    if (files.length === 0 || room === 0) return;
    enqueue(files.slice(0, room), (marks) => { setPhotos([...photos, ...marks]); });
    onAdded();
  };
  const takes = (event: DragEvent): boolean => {
    if (!isOpen || !event.dataTransfer.types.includes("Files")) return false;
    event.preventDefault();
    return true;
  };
  return {
    zone: {
      "data-drop": isDraggedOver ? t.dropPhotos : undefined,
      onDragOver: (event) => { setDraggedOver(takes(event)); },
      onDragLeave: ({ currentTarget, relatedTarget }) => { if (!currentTarget.contains(relatedTarget as Node | null)) setDraggedOver(false); },
      onDrop: (event) => {
        setDraggedOver(false);
        if (takes(event)) add([...event.dataTransfer.files]);
      },
      onPaste: (event) => {
        const { files, types } = event.clipboardData;
        // A word processor or a spreadsheet offers a picture of the copied text too.
        if (!isOpen || files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
        event.preventDefault();
        add([...files]);
      },
    },
    button: isOffered && <PickButton className="quiet add-photos" multiple busy={handle.isSending} ref={button} onPick={add}><ImagePlus />{t.addPhotos}</PickButton>,
    tray: photos.length > 0 && <LazyTray lines={photos} isSending={handle.isSending} onChange={setPhotos} onRemoved={() => button.current?.focus()} />,
  };
}

/** React's `lazy` would take the whole editor down with it if the network failed. */
function LazyTray(props: TrayProps): ReactNode {
  const [loaded, setLoaded] = useState<{ Tray?: ComponentType<TrayProps>; error?: Error }>({});
  useEffect(() => {
    import("./Tray").then(setLoaded, () => { setLoaded({ error: fault("NO_SCRIPT") }); });
  }, []);
  return loaded.Tray ? <loaded.Tray {...props} /> : <Problem error={loaded.error} />;
}
