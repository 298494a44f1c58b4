// Turns a query into terms: a pattern for each thing that it names, synonyms included.
import { corrected, vocabularyOf, withKatakana } from "./spelling.js";
import { fold, keyOf, patternOf, replaceWords, wordsOf } from "./words.js";

const MAX_TERMS = 12;
const COMMON = 5;
const HAN = /^\p{sc=Han}/u;
const HIRAGANA = /^\p{sc=Hiragana}/u;
// These help to rank pages, but say nothing when they are marked in a result.
const TRIVIAL = /^(?:[a-z\d]|no|not|cannot|without|why|when|one|all|each|every|only|more|same|other)$/;
const segmenter = Intl.Segmenter && new Intl.Segmenter("zh", { granularity: "word" });

// `meanings` has, for each listed phrase, the phrases to look for. An ignored one has none.
export function dictionaryOf({ ignored, synonyms, characters = {} }, text) {
  const groups = synonyms.map((group) => group.map(fold));
  const meanings = new Map(ignored.map((phrase) => [keyOf(fold(phrase)), []]));
  for (const group of groups) {
    for (const key of group.map(keyOf)) meanings.set(key, [...(meanings.get(key) ?? []), ...group]);
  }
  const listed = [...ignored.map(fold), ...groups.flat()];
  const phrases = listed.filter((phrase) => phrase.length > 1).sort((a, b) => b.length - a.length);
  const patterns = phrases.map((phrase) => [keyOf(phrase), new RegExp(patternOf(phrase), "g")]);
  return { meanings, patterns, characters, text, vocabulary: vocabularyOf(`${text} ${listed.join(" ")}`) };
}

// Cut text without spaces into the longest pieces that are common on the site, or else occur on it.
// A string that occurs only once or twice is often two words that happen to meet there.
function pieces(run, text) {
  if (!run) return [];
  const starts = Array.from({ length: run.length - 1 }, (_, n) => run.slice(0, run.length - n));
  const longest = (times) => starts.find((start) => text.split(start, times + 1).length > times);
  const piece = longest(COMMON) ?? longest(1) ?? [...run][0];
  return [piece, ...pieces(run.slice(piece.length), text)];
}

// The browser's segmenter knows few technical terms, so it only finds the ignored words:
// the 对 of 模型对样本, and not that of 对照.
function hanWords(run, { meanings, text }) {
  const segments = segmenter ? Array.from(segmenter.segment(run), ({ segment }) => segment) : [run];
  const kept = segments.map((segment) => (meanings.get(segment)?.length === 0 ? " " : segment));
  return kept.join("").split(" ").flatMap((part) => pieces(part, text));
}

function inSiteSpelling(query, { characters, vocabulary }) {
  const converted = [...fold(query)].map((character) => characters[character] ?? character);
  const text = withKatakana(converted.join(""), vocabulary);
  return replaceWords(text, (word, at) => corrected(word, vocabulary, at + word.length === text.length));
}

// Listed phrases are taken out first, the longest first. Hiragana that is left is grammar.
function phrasesOf(query, dictionary) {
  const phrases = [];
  const keys = keyOf(query);
  for (const [, pattern] of dictionary.patterns.filter(([key]) => keys.includes(key))) {
    phrases.push(...(query.match(pattern) ?? []));
    query = query.replace(pattern, "\n");
  }
  const words = wordsOf(query).filter((word) => !HIRAGANA.test(word));
  return [...phrases, ...words.flatMap((word) => (HAN.test(word) ? hanWords(word, dictionary) : word))];
}

export function termsOf(query, dictionary) {
  const spelt = inSiteSpelling(query, dictionary);
  const terms = new Map();
  const add = (phrases, weight) => {
    const source = [...new Set(phrases)].sort((a, b) => b.length - a.length).map(patternOf).join("|");
    if (source) terms.set(source, { pattern: new RegExp(source, "g"), weight, phrases });
  };
  for (const phrase of phrasesOf(spelt, dictionary)) {
    const meanings = dictionary.meanings.get(keyOf(phrase));
    // A character by itself is often a scrap of a word that the site does not have.
    add(meanings ?? [phrase], meanings || phrase.length > 1 ? 1 : 0.4);
  }
  // `feature_importances_` says more than its two words do.
  for (const code of fold(query).match(/\w+_\w+/g) ?? []) {
    terms.set(code, { pattern: new RegExp(code, "g"), weight: 1, phrases: [code] });
  }
  if (!terms.size) add([spelt], 1);
  return [...terms.values()].slice(0, MAX_TERMS);
}

// What to mark in a result: the telling words, if the query has any. The longest come first, so
// that `X_test` is marked whole.
export function highlightOf(terms) {
  const all = terms.flatMap((term) => term.phrases);
  const telling = terms.flatMap((term) => (term.weight < 1 ? [] : term.phrases)).filter((phrase) => !TRIVIAL.test(phrase));
  const phrases = (telling.length ? telling : all).sort((a, b) => b.length - a.length);
  return new RegExp(`(${phrases.map(patternOf).filter(Boolean).join("|") || "(?!)"})`, "i");
}
