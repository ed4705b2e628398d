import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import type { Answer } from "../api/request";
import { type Edit, type Saved, saveEdit } from "../drafts/sending";
import { useDrafts } from "../drafts/useDraft";
import { Editor } from "../editor/Editor";
import { bodyAndImages, bodyWithImages } from "../editor/images";
import { useSource } from "../editor/useSource";
import { useText } from "../i18n";
import { stillHere } from "../place/visit";
import { Notice, Pending } from "../ui/states";
import { toast } from "../ui/Toast";
import { useThreadTools } from "./context";
import { readCommentSource, updateComment } from "./operations";

/** A box that a draft has opened by itself must not take the focus, and the reader's place with it. */
function useWasAskedFor(editor: string): boolean {
  const drafts = useDrafts();
  return useState(() => !drafts.some((draft) => draft.editor === editor))[0];
}

export function ReplyBox({ parent, isOrphan, close }: { parent: string; isOrphan: boolean; close: () => void }): ReactNode {
  const t = useText();
  const { homeOf, write, reveal, obstacle } = useThreadTools();
  const home = homeOf(`reply:${parent}`, parent);
  return (
    <>
      {isOrphan && !obstacle && <Notice>{t.parentWasDeleted}</Notice>}
      <Editor
        home={home} label={t.yourReply} submitLabel={isOrphan ? t.postAsComment : t.reply} autoFocus={useWasAskedFor(home.editor)} obstacle={obstacle}
        isComment send={(draft, values) => write(draft, bodyWithImages(values), isOrphan ? undefined : parent).then((path) => {
          close();
          return path;
        })}
        onSent={reveal} onClose={close}
      />
    </>
  );
}

async function readForEdit(id: string): Promise<Answer<Saved | null>> {
  const { data, ...answer } = await readCommentSource(id);
  return { ...answer, data: data && { ...data, fields: bodyAndImages(data.fields.body ?? "") } };
}

export function EditBox({ id, isDeleted, close }: { id: string; isDeleted: boolean; close: () => void }): ReactNode {
  const t = useText();
  const navigate = useNavigate();
  const { homeOf, obstacle } = useThreadTools();
  const home = homeOf(`edit:${id}`, id);
  const wasAskedFor = useWasAskedFor(home.editor);
  const source = useSource(id, () => readForEdit(id));
  if (source.data === undefined) return <Pending query={source} />;
  const saved = source.data ?? { fields: { body: "", images: "" }, version: 0 };
  // A comment that the edit has held leaves the thread, and only its permalink shows it.
  const update: Edit["update"] = async (changes, version, before) => {
    const isHere = stillHere();
    if ((await updateComment(id, bodyWithImages({ ...before, ...changes }), version))?.state !== "HELD") return;
    toast(t.sentForReview);
    if (isHere()) void navigate({ search: location.search, hash: id }, { replace: true });
  };
  return (
    <Editor
      home={home} isComment label={t.yourComment} submitLabel={t.save} autoFocus={wasAskedFor} saved={saved} onClose={close}
      obstacle={obstacle ?? (isDeleted || !source.data ? t.commentWasDeleted : undefined)}
      send={async (draft) => {
        await saveEdit(draft, saved, { reread: source.reread, update });
        close();
        return home.path;
      }}
    />
  );
}
