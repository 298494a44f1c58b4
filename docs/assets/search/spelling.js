// Mends a word that the site does not have: a slip, an unfinished word, or two run together.
import { isLatin, stem, wordsOf } from "./words.js";

const SPELT = /^(?:[a-z]{3,30}|[\p{sc=Katakana}ー]{3,30})$/u;

// The words of the text, the commonest first.
export function vocabularyOf(text) {
  const counts = new Map();
  for (const word of wordsOf(text)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const words = [...counts.keys()].filter((word) => SPELT.test(word)).sort((a, b) => counts.get(b) - counts.get(a));
  return { words, stems: new Set(words.map(stem)) };
}

// Whether so many letters added, dropped, changed or swapped turn `a` into `b`.
function within(edits, a, b) {
  if (a === b) return true;
  if (!edits || Math.abs(a.length - b.length) > edits) return false;
  if (a[0] === b[0]) return within(edits, a.slice(1), b.slice(1));
  const skips = [[1, 1], [1, 0], [0, 1]];
  if (a[0] === b[1] && a[1] === b[0]) skips.push([2, 2]);
  return skips.some(([i, j]) => within(edits - 1, a.slice(i), b.slice(j)));
}

function nearest(word, { words, stems }) {
  if (stems.has(stem(word))) return word;
  const near = (edits) => words.find((known) => within(edits, word, known));
  return (word.length >= 5 && near(1)) || (word.length >= (isLatin(word) ? 9 : 7) && near(2));
}

function inTwo(word, vocabulary) {
  for (let cut = word.length - 3; cut >= 3; cut--) {
    const parts = [word.slice(0, cut), word.slice(cut)].map((part) => nearest(part, vocabulary));
    if (parts.every(Boolean)) return parts.join(" ");
  }
}

// いんすとーる is インストール that the input method was not asked to convert.
export function withKatakana(text, { stems }) {
  return text.replace(/[ぁ-ゖ][ぁ-ゖー]{3,}/g, (run) => {
    const katakana = run.replace(/[ぁ-ゖ]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0x60));
    return stems.has(stem(katakana)) ? katakana : run;
  });
}

export function corrected(word, vocabulary, mayBeUnfinished) {
  if (!SPELT.test(word) || vocabulary.stems.has(stem(word))) return word;
  const finished = mayBeUnfinished && vocabulary.words.find((known) => known.startsWith(word));
  return finished || nearest(word, vocabulary) || inTwo(word, vocabulary) || word;
}
