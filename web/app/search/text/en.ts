export const en = {
  placeholder: "Words to find",
  board: "Board",
  allBoards: "All",
  kind: "Kind",
  allKinds: "All",
  author: "Author",
  authorPlaceholder: "@handle",
  relevance: "Best match",
  newest: "Newest",
  everywhere: "Search everywhere",
  results: "Results",
  commentOn: "Comment on",
  found: (n: number, hasMore: boolean): string => `${hasMore ? "More than " : ""}${n.toLocaleString("en")} ${n === 1 && !hasMore ? "result" : "results"}`,
  isOff: "This site has no search.",
  noSuchBoard: "There is no such board, or you may not read it.",
  noSuchAuthor: (handle: string): string => `Nobody here has the handle @${handle}.`,

  nothingFor: (query: string): string => `Nothing was found for: ${query}`,
  checkSpelling: "A post has to have every word. Check the spelling, or try fewer or other words.",
  needsWord: "Search for at least one word. Signs alone, or only words to leave out, find nothing.",
  withoutFilters: "Without the filters",
  withoutQuotes: "Without the quotes",
  withoutExclusions: "Leave no word out",
  onlyWord: (word: string): string => `Only “${word}”`,

  tipsTitle: "Ways to search",
  tips: [
    ["first frost", "Posts with both words, anywhere"],
    ["\"first frost\"", "Those words together, in that order"],
    ["frost -beans", "Leaves out posts with the word after the minus"],
    ["눈", "A Korean, Chinese or Japanese word is found inside longer ones too, such as 첫눈이"],
    ["ㄱㅈㅅㅎ", "Korean titles by their initial consonants"],
  ] as [example: string, meaning: string][],
};

export type SearchMessages = typeof en;
