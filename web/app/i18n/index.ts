import { browserStorage } from "../storage";
import { Store, useStore } from "../store";
import { en, type Messages } from "./en";
import { ko } from "./ko";

export type Language = "en" | "ko";

const wishes = [browserStorage.get("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
const chosen = new Store<Language>(wishes.find((wish) => wish === "en" || wish === "ko") ?? "en");
document.documentElement.lang = chosen.get();

export function setLanguage(language: Language): void {
  browserStorage.set("language", language);
  document.documentElement.lang = language;
  chosen.set(language);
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
