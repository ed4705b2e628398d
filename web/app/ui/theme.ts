import { browserStorage, onOtherTabs } from "../storage";
import { Store } from "../store";

type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (system.matches ? "dark" : "light");

export const theme = new Store(systemTheme());

function show(choice: unknown): void {
  theme.set(choice === "light" || choice === "dark" ? choice : systemTheme());
  document.documentElement.dataset.theme = theme.get();
}

/** To choose what the system has is to follow the system again. */
export function setTheme(choice: Theme): void {
  browserStorage.set("theme", choice === systemTheme() ? null : choice);
  show(choice);
}

export function watchTheme(): void {
  const showStored = (): void => { show(browserStorage.get("theme")); };
  system.addEventListener("change", showStored);
  onOtherTabs("theme", show);
  showStored();
}
