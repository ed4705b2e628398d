// A visit is one entry of the tab's history. What is remembered for it is there again after Back and after a reload.

import { useLocation } from "react-router";
import { randomId, tabStorage } from "../storage";

const visitsKept = 200;

/** The router calls every page that was typed in, or linked from outside, "default". Run this before it starts. */
export function nameFirstVisit(): void {
  if (currentVisit() === "default") history.replaceState({ ...(history.state as object), key: randomId() }, "");
  history.scrollRestoration = "manual";
}

export function currentVisit(): string {
  return (history.state as { key?: string } | null)?.key ?? "default";
}

export function useVisit(): string {
  return useLocation().key;
}

/** Call it as slow work begins. What it returns tells whether the user is still on that page. */
export function stillHere(): () => boolean {
  const visit = currentVisit();
  return () => currentVisit() === visit;
}

export function recallVisit(visit: string, name: string): unknown {
  return (tabStorage.get(`visit:${visit}`) as Record<string, unknown> | null)?.[name];
}

export function rememberVisit(visit: string, name: string, value: unknown): void {
  const known = tabStorage.get(`visit:${visit}`);
  if (!known) {
    const visits = [visit, ...((tabStorage.get("visits") ?? []) as string[])];
    for (const old of visits.splice(visitsKept)) tabStorage.set(`visit:${old}`, null);
    tabStorage.set("visits", visits);
  }
  tabStorage.set(`visit:${visit}`, { ...(known as object), [name]: value });
}
