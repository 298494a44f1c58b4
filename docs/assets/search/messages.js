// Tells which of the library's messages a query quotes, whole or in part, or inside a traceback.
import { fold } from "./words.js";

const RUN = 3;
const SURE_WORDS = 5;
const LEAST_SHARE = 0.6;

// Names in quotes and numbers differ from reader to reader, so they are left out.
export const withoutNames = (text) => fold(text).replace(/(?<![a-z])'[^']*'(?![a-z])|[a-z]*(?:error|warning):/g, " ");
const fixedWords = (text) => withoutNames(text).match(/[a-z][a-z_]*/g) ?? [];

const runsOf = (words) => words.slice(RUN - 1).map((_, start) => words.slice(start, start + RUN).join(" "));

export function messagesOf(textsByUrl) {
  return Object.entries(textsByUrl).flatMap(([url, texts]) =>
    texts.map((text) => ({ url, text, runs: new Set(runsOf(fixedWords(text))) })),
  );
}

// The message that shares the most words with the query, in runs of three.
export function quotedMessage(messages, query) {
  const words = fixedWords(query);
  const runs = runsOf(words);
  const shared = messages.map((message) => {
    const positions = runs.flatMap((run, start) => (message.runs.has(run) ? [start, start + 1, start + 2] : []));
    return [...new Set(positions)];
  });
  const most = Math.max(0, ...shared.map((positions) => positions.length));
  // What the reader sees may be several messages joined.
  const isMostOfQuery = new Set(shared.flat()).size >= LEAST_SHARE * words.length;
  const isLabelled = /(?:Error|Warning):/.test(query) && most > RUN;
  const isSure = isLabelled || most >= (isMostOfQuery ? SURE_WORDS : 2 * SURE_WORDS);
  if (!most || !(isSure || isMostOfQuery || most >= SURE_WORDS)) return undefined;
  return { ...messages[shared.findIndex((positions) => positions.length === most)], isSure };
}
