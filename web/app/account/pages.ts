// The routes load these as one script, as each script of its own would add its name to the first page's.

export { BlockedPage } from "./BlockedPage";
export { ConfirmPage } from "./ConfirmPage";
export { DataPage } from "./DataPage";
export { EmailPage } from "./EmailPage";
export { GoodbyePage } from "./GoodbyePage";
export { ResetPage } from "./ResetPage";
export { SessionsPage } from "./SessionsPage";
export { SettingsLayout } from "./SettingsLayout";
