// A browser may refuse storage, or have none left. The app then only forgets things on a reload.

export function recall(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(`madang:${key}`) ?? "null");
  } catch {
    return null;
  }
}

export function remember(key: string, value: unknown): void {
  try {
    if (value === null) localStorage.removeItem(`madang:${key}`);
    else localStorage.setItem(`madang:${key}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}
