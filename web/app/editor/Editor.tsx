import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { useAction } from "../api/write";
import type { Bind } from "../drafts/DraftForm";
import { confirmDiscard, DraftNotices, SentBefore } from "../drafts/DraftNotices";
import { conflictsOf, mayPostTwice, overrule, type Saved } from "../drafts/sending";
import type { Draft, Fields, Home } from "../drafts/store";
import { useDraft } from "../drafts/useDraft";
import { useText } from "../i18n";
import { Mentions } from "../mentions/Mentions";
import { usePhotos } from "../photos/usePhotos";
import { stillHere } from "../place/visit";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { confirm } from "../ui/Dialog";
import { Form, Input, isComposing, Submit, TextArea } from "../ui/Form";
import { Notice, SignInLink } from "../ui/states";
import { Tabs } from "../ui/Tabs";
import { toast } from "../ui/Toast";
import { Conflict } from "./Conflict";
import { ImageLinks } from "./ImageLinks";
import { bodyWithImages } from "./images";
import { Preview } from "./Preview";
import { handleShortcut, Toolbar } from "./Toolbar";

interface Props {
  /** Give the Editor `home.editor` as its key. */
  home: Home;
  label: string;
  submitLabel: string;
  /** An article has a title, and can link to images on other sites. */
  isArticle?: boolean;
  /** A comment's photos go in its body, so it needs no words besides. */
  isComment?: boolean;
  autoFocus?: boolean;
  /** For an edit, what is saved. */
  saved?: Saved;
  /** Why the text cannot be sent from here. It stays to be copied. */
  obstacle?: string;
  /** Sends the draft, and returns the address of the post. */
  send: (draft: Draft, values: Fields) => Promise<string>;
  /** Called after a send, unless the writer has gone to another page. Then a toast tells them. */
  onSent?: (path: string) => void;
  /** With it, there is a button to cancel. */
  onClose?: () => void;
  /** More controls, beside the buttons. */
  children?: ReactNode;
}

const blankArticle = { title: "", body: "", images: "" };
const blankUntitled = { body: "", images: "" };
const fieldOf = { url: "images", alt: "images", attachments: "images" };

/** Writes or edits an article or a comment. Whatever goes wrong, the text stays. */
export function Editor({ home, label, submitLabel, isArticle, isComment, autoFocus, saved, obstacle, send, onSent, onClose, children }: Props): ReactNode {
  const t = useText();
  const { viewer } = useSession();
  const navigate = useNavigate();
  const start = saved?.fields ?? (isArticle ? blankArticle : blankUntitled);
  const handle = useDraft<Fields>(home, start);
  const { draft, values, isSending } = handle;
  const { run, error } = useAction();
  const [tab, setTab] = useState("write");
  const box = useRef<HTMLTextAreaElement>(null);
  const photos = usePhotos(handle, () => { setTab("write"); });
  const conflicts = saved && !obstacle ? conflictsOf(draft, saved) : [];
  const hindrance = obstacle ?? (viewer?.banned ? t.errors.BANNED : undefined);

  const submit = (): void => {
    if (isSending || hindrance || !viewer) return;
    const isHere = stillHere();
    setTab("write");
    run(async () => {
      const mayDouble = !saved && draft && mayPostTwice(draft, Date.now());
      if (mayDouble && !(await confirm({ title: t.postAgainTitle, text: t.mayBePostedLongAgo, action: t.postAgain }))) return;
      const path = await handle.submit((outgoing) => send(outgoing, { ...start, ...outgoing.fields })).catch((failure: unknown) => {
        if (!isHere()) toast(t.notSent, { label: t.drafts, run: () => void navigate("/drafts") });
        throw failure;
      });
      if (isHere()) onSent?.(path);
      else toast(saved ? t.saved : t.posted, { label: t.view, run: () => void navigate(path) });
    });
  };
  const cancel = async (): Promise<void> => {
    if (handle.isChanged && !(await confirmDiscard(t))) return;
    handle.discard();
    onClose?.();
  };
  const goToBody = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || isComposing(event)) return;
    event.preventDefault();
    box.current?.focus();
  };
  const bind = (name: string): ReturnType<Bind> & { readOnly: boolean } => ({
    name, value: values[name] ?? "", readOnly: isSending, onChange: ({ target }) => { handle.change(name, target.value); },
  });

  const writing = (
    <div className="stack">
      <TextArea label={label} hideLabel placeholder={isArticle ? t.markdownHint : label} required={!isComment || !values.images} autoFocus={autoFocus} ref={box} onKeyDown={handleShortcut} {...bind("body")} />
      <Mentions box={box} text={values.body} />
      {photos.tray}
      {isArticle && <ImageLinks handle={handle} addPhotos={photos.button} />}
    </div>
  );
  return (
    <Form className={isArticle ? "editor tall" : "editor"} error={viewer && !hindrance ? error : undefined} fieldOf={fieldOf} onSubmit={submit} {...photos.zone}>
      <DraftNotices handle={handle} />
      {isArticle && <Input label={t.title} hideLabel placeholder={t.title} className="title" dir="auto" autoComplete="off" onKeyDown={goToBody} {...bind("title")} />}
      <Tabs
        label={t.editor} selected={tab} onSelect={setTab}
        tabs={[{ name: "write", label: t.writeTab, panel: writing }, { name: "preview", label: t.preview, panel: tab === "preview" && <Preview fields={isComment ? { body: bodyWithImages(values) } : values} /> }]}
      >
        {tab === "write" && <Toolbar box={box} />}
      </Tabs>
      {hindrance && <Notice kind="problem">{hindrance}</Notice>}
      {!viewer && <Notice kind="problem" action={<SignInLink />}>{t.errors.SIGNED_OUT}</Notice>}
      {!saved && !error && !isSending && draft && <SentBefore draft={draft} />}
      {saved && draft && conflicts.length > 0 && <Conflict fields={conflicts} saved={saved.fields} replace={() => { overrule(draft, saved); submit(); }} />}
      <div className="buttons">
        {children}
        {!isArticle && photos.button}
        {onClose && <Button className="quiet" busy={isSending} onPress={() => void cancel()}>{t.cancel}</Button>}
        {conflicts.length === 0 && !hindrance && viewer && <Submit busy={isSending}>{submitLabel}</Submit>}
      </div>
    </Form>
  );
}
