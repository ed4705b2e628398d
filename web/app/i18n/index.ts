import { createContext, use } from "react";
import { en, type Messages } from "./en";

export type Language = "en" | "ko";

interface Translation {
  language: Language;
  setLanguage: (language: Language) => void;
  t: Messages;
}

export const LanguageContext = createContext<Translation>({ language: "en", setLanguage: () => undefined, t: en });

export function useLanguage(): Translation {
  return use(LanguageContext);
}

export function useText(): Messages {
  return useLanguage().t;
}
