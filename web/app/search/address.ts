/** A search as its address has it. What is empty is left out. */
export interface Search {
  q: string;
  /** A board's slug. */
  board?: string;
  /** A handle. */
  author?: string;
  /** `articles` or `comments`. */
  kind?: string;
  /** `newest`, or else by relevance. */
  order?: string;
}

export function searchPath(search: Search): string {
  const params = new URLSearchParams(Object.entries<string | undefined>({ ...search }).flatMap(([name, value]) => (value ? [[name, value]] : []))).toString();
  return params ? `/search?${params}` : "/search";
}
