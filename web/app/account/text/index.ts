// The words of the account's screens and of notifications, apart from `i18n` so that they are loaded with those screens.

import { useLanguage } from "../../i18n";
import { type AccountMessages, en } from "./en";
import { ko } from "./ko";

export type { AccountMessages };

export function useAccountText(): AccountMessages {
  return { en, ko }[useLanguage().language];
}
