// What a word is, and the pattern that finds it in text.
const RUNS = ["\\p{sc=Han}", "\\p{sc=Hiragana}", "\\p{sc=Katakana}ー"];
const WORD = new RegExp(`${RUNS.map((run) => `[${run}]+|`).join("")}(?:(?![${RUNS.join("")}])[\\p{L}\\p{M}\\p{N}])+`, "gu");
const JOINED = /^(?:[\p{sc=Latin}\d_'’.,-]{2}|[\p{sc=Katakana}ー]{2})$/u;
const ENDINGS = "ions?|ings?|ie[sd]|e[sd]?|y|s";
const ENDING = new RegExp(`(?<=[a-z]{3})(?:${ENDINGS})(?<!ss)$`);

export const fold = (text) => text.normalize("NFKC").toLowerCase();
export const isLatin = (word) => /^[a-z0-9]/.test(word);

// Words end at spaces and signs, and where the script changes.
export const wordsOf = (text) => text.match(WORD) ?? [];
export const replaceWords = (text, replacer) => text.replace(WORD, replacer);

// Whether a cut before `at` would split a word, a number or a name in code.
export const isInsideWord = (text, at) => at > 0 && JOINED.test(text.slice(at - 1, at + 1));

// Without an English ending or a doubled last letter, or the long-vowel marks of katakana.
export function stem(word) {
  if (!isLatin(word)) return word.replace(/(?<=.)ー/g, "");
  return word.replace(ENDING, "").replace(/(?<=[a-z]{2}([a-z]))\1$/, "");
}

function wordPattern(word) {
  const start = stem(word);
  if (/^\p{sc=Katakana}/u.test(word)) return `${[...start].join("ー?")}ー?`;
  if (!isLatin(word)) return word;
  const ending = word.length > 3 ? `${start.at(-1)}?(?:${ENDINGS})?` : "s?";
  return `(?<![a-z0-9])${start}${ending}(?![a-z0-9])`;
}

// It holds letters and digits alone, so a query cannot bring in a pattern of its own.
export const patternOf = (phrase) => wordsOf(phrase).map(wordPattern).join("[ _・-]?");
export const keyOf = (phrase) => wordsOf(phrase).map(stem).join("");
