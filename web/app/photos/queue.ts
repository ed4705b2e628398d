// A photo gets its line in the draft as soon as it is chosen, with a mark where its address will be. So photos
// keep their order, can be described while they are on their way, and go on when the writer leaves the page.
// To take the line out of the draft, or to discard that, cancels the upload.

import { fault } from "../api/errors";
import { drafts, putTyped } from "../drafts/store";
import { isMark, markPrefix, parseImages } from "../editor/images";
import { session } from "../session/session";
import { randomId } from "../storage";
import { Store } from "../store";
import { upload, type Uploaded } from "./upload";

export interface Upload {
  mark: string;
  user: string | undefined;
  file: File;
  state: "waiting" | "sending" | "failed" | "done";
  /** How much has been sent, from 0 to 1. */
  progress: number;
  error?: unknown;
  result?: Uploaded;
  cancel?: () => void;
}

/** More would only share the same line, and leave none of it for the page. */
const maxAtOnce = 2;
const maxDoneKept = 50;

export const uploads = new Store<readonly Upload[]>([]);

function isOnItsWay({ state }: Upload): boolean {
  return state === "waiting" || state === "sending";
}

function change(mark: string, update: Partial<Upload>): void {
  uploads.set(uploads.get().map((other) => (other.mark === mark ? { ...other, ...update } : other)));
}

/** Uploads the files. `keep` has to put their marks in a draft. */
export function enqueue(files: File[], keep: (marks: string[]) => void): void {
  const user = session.get().writer?.id;
  const added = files.map((file): Upload => ({ mark: `${markPrefix}${randomId()}/${encodeURIComponent(file.name)}`, user, file, state: "waiting", progress: 0 }));
  keep(added.map(({ mark }) => mark));
  const forgotten = uploads.get().filter(({ state }) => state === "done").slice(0, -maxDoneKept);
  uploads.set([...uploads.get().filter((other) => !forgotten.includes(other)), ...added]);
  startNext();
}

export function retry(mark: string): void {
  change(mark, { state: "waiting", progress: 0, error: undefined });
  startNext();
}

function startNext(): void {
  const room = maxAtOnce - uploads.get().filter(({ state }) => state === "sending").length;
  for (const next of uploads.get().filter(({ state }) => state === "waiting").slice(0, room)) void send(next).then(startNext);
}

async function send({ mark, user, file }: Upload): Promise<void> {
  const cancelled = new AbortController();
  change(mark, { state: "sending", cancel: () => { cancelled.abort(); } });
  try {
    if (session.get().writer?.id !== user) throw fault("SOMEONE_ELSE");
    const result = await upload(file, cancelled.signal, (progress) => { change(mark, { progress }); });
    change(mark, { state: "done", result });
    for (const draft of drafts.get()) {
      const { images } = draft.fields;
      if (images?.includes(mark)) putTyped({ ...draft, fields: { ...draft.fields, images: images.replace(mark, result.url) } });
    }
  } catch (error) {
    change(mark, { state: "failed", error });
  }
}

/** Waits for a draft's photos. It throws as soon as one fails or is cancelled, since the post would lack it. */
export function untilUploaded(images: string | undefined): Promise<void> {
  const marks = parseImages(images).map(({ url }) => url).filter(isMark);
  return new Promise((resolve, reject) => {
    const check = (): void => {
      const states = marks.map((mark) => uploads.get().find((other) => other.mark === mark)?.state ?? "failed");
      if (states.includes("failed")) reject(fault("NOT_UPLOADED"));
      else if (states.every((state) => state === "done")) resolve();
      else return;
      stop();
    };
    const stop = uploads.subscribe(check);
    check();
  });
}

drafts.subscribe(() => {
  const unwanted = uploads.get().filter(({ mark, state }) => state !== "done" && !drafts.get().some(({ fields }) => fields.images?.includes(mark)));
  if (unwanted.length === 0) return;
  uploads.set(uploads.get().filter((other) => !unwanted.includes(other)));
  for (const { cancel } of unwanted) cancel?.();
});

// A file is only in the page's memory until it has been uploaded.
addEventListener("beforeunload", (event) => {
  if (uploads.get().some(isOnItsWay)) event.preventDefault();
});
