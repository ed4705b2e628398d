import { type ReactNode, useSyncExternalStore } from "react";
import { useLanguage } from "../i18n";

const minute = 60_000;
const hour = 60 * minute;
const day = 24 * hour;

let now = Date.now();
const clock = new EventTarget();
setInterval(() => {
  now = Date.now();
  clock.dispatchEvent(new Event("tick"));
}, minute / 2);

function subscribe(onTick: () => void): () => void {
  clock.addEventListener("tick", onTick);
  return () => { clock.removeEventListener("tick", onTick); };
}

export function useNow(): number {
  return useSyncExternalStore(subscribe, () => now);
}

export function dateAndTime(at: string, language: string): string {
  return new Date(at).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}

/** An instant: how long ago within a week, and the date after that. */
export function Time({ at }: { at: string }): ReactNode {
  const { t, language } = useLanguage();
  const date = new Date(at);
  const age = useNow() - date.getTime();
  const ago = (length: number, unit: Intl.RelativeTimeFormatUnit): string =>
    new Intl.RelativeTimeFormat(language, { style: "narrow" }).format(-Math.floor(age / length), unit);

  let text = date.toLocaleDateString(language, { dateStyle: "medium" });
  if (age < minute) text = t.justNow;
  else if (age < hour) text = ago(minute, "minute");
  else if (age < day) text = ago(hour, "hour");
  else if (age < 7 * day) text = ago(day, "day");
  return <time dateTime={at} title={date.toLocaleString(language)}>{text}</time>;
}
