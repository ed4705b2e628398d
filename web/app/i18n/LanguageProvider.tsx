import { type ReactNode, useEffect, useState } from "react";
import { recall, remember } from "../storage";
import { type Language, LanguageContext } from ".";
import { en } from "./en";
import { ko } from "./ko";

function preferredLanguage(): Language {
  const wishes = [recall("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
  return wishes.find((wish) => wish === "en" || wish === "ko") ?? "en";
}

export function LanguageProvider({ children }: { children: ReactNode }): ReactNode {
  const [language, choose] = useState(preferredLanguage);
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);
  const setLanguage = (chosen: Language): void => {
    remember("language", chosen);
    choose(chosen);
  };
  return <LanguageContext value={{ language, setLanguage, t: { en, ko }[language] }}>{children}</LanguageContext>;
}
