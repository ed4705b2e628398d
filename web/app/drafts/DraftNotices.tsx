import type { ReactNode } from "react";
import { Link } from "react-router";
import { partImages, readyImages } from "../editor/images";
import { useText } from "../i18n";
import type { Messages } from "../i18n/en";
import { profilePath } from "../people/person";
import { useSession } from "../session/session";
import { confirm } from "../ui/Dialog";
import { Images } from "../ui/Images";
import { Notice } from "../ui/states";
import { Time, useNow } from "../ui/Time";
import { mayPostTwice } from "./sending";
import type { Draft, Fields } from "./store";
import { type DraftHandle, useDrafts } from "./useDraft";

export function confirmDiscard(t: Messages): Promise<boolean> {
  return confirm({ title: t.discardTitle, text: t.discardText, action: t.discard, cancel: t.keepIt });
}

/** Says that a form holds an earlier draft, or one that the browser could not store. */
export function DraftNotices<Values extends Fields>({ handle }: { handle: DraftHandle<Values> }): ReactNode {
  const t = useText();
  const discard = async (button: HTMLButtonElement): Promise<void> => {
    if (!(await confirmDiscard(t))) return;
    button.form?.querySelector("textarea")?.focus();
    handle.discard();
  };
  if (!handle.isStored) return <Notice kind="problem">{t.draftNotStored}</Notice>;
  return handle.isRestored && handle.draft && (
    <Notice action={<button type="button" onClick={({ currentTarget }) => void discard(currentTarget)}>{t.discard}</button>}>
      {t.draftRestored} <Time at={new Date(handle.draft.changedAt).toISOString()} />
    </Notice>
  );
}

/** Says that a new post may have arrived already. Once a retry could double it, this leads to where it would be listed. */
export function SentBefore({ draft }: { draft: Draft }): ReactNode {
  const t = useText();
  const { writer } = useSession();
  const now = useNow();
  if (draft.tries.length === 0 || draft.firstTriedAt === undefined) return null;
  if (!writer || !mayPostTwice(draft, now)) return <Notice>{t.mayBePosted}</Notice>;
  const posts = profilePath(writer) + (draft.thread ? "/comments" : "");
  return <Notice action={<Link className="button" to={posts}>{t.seeYourPosts}</Link>}>{t.mayBePostedLongAgo}</Notice>;
}

export function DraftText({ draft }: { draft: Draft }): ReactNode {
  const { photos, links } = partImages(draft.fields.images);
  const text = Object.values({ ...draft.fields, images: links }).filter(Boolean).join("\n\n");
  return (
    <>
      {text && <p className="plain-text" dir="auto" tabIndex={0}>{text}</p>}
      <div className="thumbnails"><Images images={readyImages(photos.join("\n"))} /></div>
    </>
  );
}

/** The text of an editor that cannot open, because what it belongs to is gone or could not be read. */
export function KeptText({ path }: { path: string }): ReactNode {
  const t = useText();
  return useDrafts().filter((draft) => draft.path === path).map((draft) => (
    <section key={draft.id} className="panel padded stack">
      <h2>{t.draftKept}</h2>
      <DraftText draft={draft} />
    </section>
  ));
}
