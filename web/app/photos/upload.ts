import { Fault, fault } from "../api/errors";
import { type Envelope, faultIn } from "../api/request";
import { confirmViewer } from "../session/session";

export interface Uploaded {
  url: string;
  thumbnailUrl: string;
}

const maxBytes = 20 << 20;
/** A slow line may take any time over a file, so only silence ends an upload. It outlasts the wait for the server's turn. */
const maxSilence = 240_000;

/** Sends one image as the user whom the page shows. It reports how much has gone, from 0 to 1. */
export async function upload(file: File, signal: AbortSignal, onProgress: (share: number) => void): Promise<Uploaded> {
  // The server would refuse it too, but only after the phone had sent 20 MiB.
  if (file.size > maxBytes) throw new Fault({ reason: "REQUEST_TOO_LARGE", limit: maxBytes });
  await confirmViewer();
  signal.throwIfAborted();

  // fetch does not tell how much it has sent.
  const http = new XMLHttpRequest();
  const abort = (): void => { http.abort(); };
  let silence = setTimeout(abort, maxSilence);
  signal.addEventListener("abort", abort);
  http.upload.addEventListener("progress", ({ loaded, total }) => {
    clearTimeout(silence);
    silence = setTimeout(abort, maxSilence);
    onProgress(loaded / total);
  });
  const form = new FormData();
  form.append("file", file);
  http.open("POST", "/uploads");
  http.responseType = "json";
  await new Promise((resolve) => {
    http.addEventListener("loadend", resolve);
    http.send(form);
  });
  clearTimeout(silence);

  if (http.status === 201 && http.response) return http.response as Uploaded;
  throw faultIn((http.response ?? {}) as Envelope<never>) ?? fault(reasonsByStatus[http.status] ?? "OUTAGE");
}

/** For an answer that is not the site's own, such as a proxy's with a lower limit. Zero is no answer at all. */
const reasonsByStatus: Partial<Record<number, string>> = { 0: "OFFLINE", 413: "TOO_LARGE_FOR_PROXY" };
