import type { Person } from "../people/person";

/** An `@` and what has been typed after it, up to the caret. */
export interface Typed {
  /** The index of the `@`. */
  start: number;
  text: string;
}

const maxMatches = 6;
/** As on the server, an `@` after a Latin letter, a digit or an underscore names nobody. */
const unfinishedMention = /(?<![\p{Script=Latin}\d_])@([\p{L}\p{M}\p{N}_]{0,30})$/u;

export function mentionAtCaret({ value, selectionStart, selectionEnd }: HTMLTextAreaElement): Typed | undefined {
  const match = selectionStart === selectionEnd ? unfinishedMention.exec(value.slice(0, selectionStart)) : null;
  return match ? { start: match.index, text: match[1] ?? "" } : undefined;
}

// The keys that make each part of a Hangul syllable, in Unicode's order.
const initials = "ㄱ ㄲ ㄴ ㄷ ㄸ ㄹ ㅁ ㅂ ㅃ ㅅ ㅆ ㅇ ㅈ ㅉ ㅊ ㅋ ㅌ ㅍ ㅎ".split(" ");
const vowels = "ㅏ ㅐ ㅑ ㅒ ㅓ ㅔ ㅕ ㅖ ㅗ ㅗㅏ ㅗㅐ ㅗㅣ ㅛ ㅜ ㅜㅓ ㅜㅔ ㅜㅣ ㅠ ㅡ ㅡㅣ ㅣ".split(" ");
const finals = ["", ..."ㄱ ㄲ ㄱㅅ ㄴ ㄴㅈ ㄴㅎ ㄷ ㄹ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㅌ ㄹㅍ ㄹㅎ ㅁ ㅂ ㅂㅅ ㅅ ㅆ ㅇ ㅈ ㅊ ㅋ ㅌ ㅍ ㅎ".split(" ")];

/** Spells Hangul as it is typed. On the way to 하늘 the box holds ㅎ, 하, 한 and 하느, and each must find it. */
function keystrokesOf(text: string): string {
  return text.normalize().toLowerCase().replace(/[가-힣]/g, (syllable) => {
    const index = syllable.charCodeAt(0) - "가".charCodeAt(0);
    const open = Math.floor(index / finals.length);
    return [initials[Math.floor(open / vowels.length)], vowels[open % vowels.length], finals[index % finals.length]].join("");
  });
}

/** Those whose handle begins with the text, and then those with a word of their name that does. */
export function matching(people: Person[], text: string): Person[] {
  const typed = keystrokesOf(text);
  const begins = (word: string): boolean => keystrokesOf(word).startsWith(typed);
  const found = [...people.filter(({ handle }) => begins(handle)), ...people.filter(({ displayName }) => displayName.split(/\s/).some(begins))];
  return [...new Map(found.map((person) => [person.id, person])).values()].slice(0, maxMatches);
}
