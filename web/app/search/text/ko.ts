import type { SearchMessages } from "./en";

export const ko: SearchMessages = {
  placeholder: "검색어",
  board: "게시판",
  allBoards: "전체",
  kind: "종류",
  allKinds: "전체",
  author: "글쓴이",
  authorPlaceholder: "@아이디",
  relevance: "정확도순",
  newest: "최신순",
  everywhere: "전체에서 검색",
  results: "검색 결과",
  commentOn: "댓글",
  found: (n, hasMore) => `검색 결과 ${n.toLocaleString("ko")}개${hasMore ? " 이상" : ""}`,
  isOff: "이 사이트는 검색을 제공하지 않습니다.",
  noSuchBoard: "없는 게시판이거나 읽을 수 없는 게시판입니다.",
  noSuchAuthor: (handle) => `@${handle} 아이디를 쓰는 회원이 없습니다.`,

  nothingFor: (query) => `검색 결과가 없습니다: ${query}`,
  checkSpelling: "모든 단어가 들어 있는 글만 찾습니다. 맞춤법과 띄어쓰기를 확인하거나 단어 수를 줄여 보세요.",
  needsWord: "찾을 단어를 하나 이상 넣어 주세요. 기호나 제외할 단어만으로는 검색할 수 없습니다.",
  withoutFilters: "조건 없이 검색",
  withoutQuotes: "따옴표 없이 검색",
  withoutExclusions: "제외어 없이 검색",
  onlyWord: (word) => `‘${word}’만 검색`,

  tipsTitle: "검색 요령",
  tips: [
    ["서울 첫눈", "두 단어가 모두 들어 있는 글을 찾습니다"],
    ["\"첫 서리\"", "따옴표 안의 말이 그 순서대로 이어진 글을 찾습니다"],
    ["첫눈 -서울", "빼기표 뒤의 단어가 들어 있는 글은 제외합니다"],
    ["눈", "한 글자도 ‘첫눈이’ 같은 긴 말 속에서 찾습니다"],
    ["ㄱㅈㅅㅎ", "초성으로 ‘공지사항’ 같은 제목을 찾습니다"],
  ],
};
