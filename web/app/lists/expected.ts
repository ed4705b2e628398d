// Most lists get a new article a moment after it is posted. Someone who has just posted one, or been told of
// one, should not be shown a list without it, so the read waits for it a little.

const patience = 5000;
const pause = 400;

const expected = new Map<string, { id: string; until: number }>();

export function expectArticle(id: string, lists: string[]): void {
  for (const list of lists) expected.set(list, { id, until: performance.now() + patience });
}

export async function readExpecting<Result>(list: string, read: () => Promise<Result>, idsOf: (result: Result) => (string | undefined)[]): Promise<Result> {
  for (;;) {
    const result = await read();
    const article = expected.get(list);
    if (!article || performance.now() > article.until || idsOf(result).includes(article.id)) {
      expected.delete(list);
      return result;
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
