// The words of the staff's screens, apart from `i18n` so that they are loaded with those screens.

import { currentLanguage, useLanguage } from "../../i18n";
import { en, type StaffMessages } from "./en";
import { ko } from "./ko";

export function currentStaffText(): StaffMessages {
  return { en, ko }[currentLanguage()];
}

export function useStaffText(): StaffMessages {
  return { en, ko }[useLanguage().language];
}
