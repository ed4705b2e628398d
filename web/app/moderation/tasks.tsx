// What a post's menu offers to members. It is loaded on demand.

import { openDialog } from "../ui/DialogHost";
import { HistoryDialog } from "./HistoryDialog";
import { ReportDialog } from "./ReportDialog";

export function report(id: string): void {
  openDialog((close) => <ReportDialog id={id} close={close} />);
}

export function showHistory(id: string): void {
  openDialog((close) => <HistoryDialog id={id} close={close} />);
}
