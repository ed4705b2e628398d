/** The server cuts at 200 characters and trims a space there, and does not say that it has. */
const cutLength = 199;
const maxTitleLength = 60;

const graphemes = new Intl.Segmenter();

export function excerptOf({ excerpt }: { excerpt: string }): string {
  return Array.from(excerpt).length >= cutLength ? `${excerpt}…` : excerpt;
}

/** What the browser's tab calls an article. A short post goes by its first words. */
export function tabTitleOf({ title, excerpt }: { title: string | null; excerpt: string }): string {
  if (title) return title;
  const cut = Array.from(graphemes.segment(excerpt))[maxTitleLength];
  return cut ? `${excerpt.slice(0, cut.index).trimEnd()}…` : excerpt;
}
