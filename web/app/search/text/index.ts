// The words of the page of results, apart from `i18n` so that they are loaded with it.

import { useLanguage } from "../../i18n";
import { en, type SearchMessages } from "./en";
import { ko } from "./ko";

export function useSearchText(): SearchMessages {
  return { en, ko }[useLanguage().language];
}
