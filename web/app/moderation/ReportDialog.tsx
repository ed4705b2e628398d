import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { send } from "../api/write";
import { useText } from "../i18n";
import { Check } from "../ui/choices";
import { toast } from "../ui/Toast";
import { NoteDialog } from "./FormDialog";
import { postPath } from "./post";

const ReportPost = graphql(`mutation ReportPost($input: ReportPostInput!) { reportPost(input: $input) { postId } }`);

const reasons = ["SPAM", "ABUSE", "ILLEGAL", "OTHER"] as const;

export function ReportDialog({ id, close }: { id: string; close: () => void }): ReactNode {
  const t = useText();
  const [reason, setReason] = useState<(typeof reasons)[number]>("SPAM");
  const submit = async (note: string | null): Promise<void> => {
    await send(ReportPost, { input: { postId: id, reason, note } });
    toast(t.reported);
  };
  return (
    <NoteDialog
      title={t.reportTitle} submitLabel={t.report} submit={submit} close={close}
      home={{ editor: `report:${id}`, path: postPath(id) }} note={{ name: "note", label: t.reportNote, hint: t.reportNoteHint }}
    >
      <fieldset>
        <legend>{t.whatIsWrong}</legend>
        {reasons.map((choice) => <Check key={choice} type="radio" name="reason" label={t.reportReasons[choice]} checked={choice === reason} onChange={() => { setReason(choice); }} />)}
      </fieldset>
    </NoteDialog>
  );
}
