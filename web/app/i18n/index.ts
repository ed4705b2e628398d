import { browserStorage } from "../storage";
import { Store, useStore } from "../store";
import { en, type Messages } from "./en";
import { ko } from "./ko";

export type Language = "en" | "ko";

function firstKnown(tags: readonly unknown[]): Language | undefined {
  return tags.map((tag) => String(tag).split("-")[0]).find((language) => language === "en" || language === "ko");
}

let choice = firstKnown([browserStorage.get("language")]);
const browsersLanguage = firstKnown(navigator.languages) ?? "en";
const chosen = new Store<Language>(choice ?? browsersLanguage);
document.documentElement.lang = chosen.get();

function show(language: Language): void {
  document.documentElement.lang = language;
  chosen.set(language);
}

export function setLanguage(language: Language): void {
  choice = language;
  browserStorage.set("language", language);
  show(language);
}

/** For a visitor who has not chosen. English is also what a site says when nobody has set it, so it gives way to the browser's. */
export function followSiteLanguage(tag: string): void {
  const language = firstKnown([tag]) ?? "en";
  show(choice ?? (language === "en" ? browsersLanguage : language));
}

export function currentLanguage(): Language {
  return chosen.get();
}

/** For code outside components. */
export function currentText(): Messages {
  return { en, ko }[chosen.get()];
}

export function useLanguage(): { language: Language; t: Messages } {
  const language = useStore(chosen);
  return { language, t: { en, ko }[language] };
}

export function useText(): Messages {
  return useLanguage().t;
}
