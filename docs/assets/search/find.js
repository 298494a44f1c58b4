// Answers a query from the index that `sitegen/search.py` writes. It does not touch the page.
import { messagesOf, quotedMessage, withoutNames } from "./messages.js";
import { fieldsOf, has, rank } from "./rank.js";
import { dictionaryOf, highlightOf, termsOf } from "./terms.js";
import { fold, isInsideWord, keyOf } from "./words.js";

const MAX_RESULTS = 8;
// Of a long paste only the end is read, which is where a traceback has its message.
const MAX_PASTE = 2000;
const MAX_QUERY = 200;
const EXCERPT = { before: 30, length: 140 };

export function prepare(index) {
  const pages = index.pages.map((page) => ({ ...page, fields: fieldsOf(page) }));
  const text = pages.flatMap((page) => Object.values(page.fields)).join("\n");
  return { pages, dictionary: dictionaryOf(index, text), messages: messagesOf(index.messages) };
}

const matches = (text, terms) => terms.filter((term) => has(fold(text), term)).length;
const best = (items, fit) => items.reduce((a, b) => (fit(b) > fit(a) ? b : a));

// None if the top of the page is the better place: its title or its names say as much.
function sectionFor(page, terms) {
  if (page.kind === "recipe" || matches(`${page.title} ${page.description}`, terms) === terms.length) return undefined;
  const inHeading = ({ title, options = [] }) => matches([title, ...options].join(" "), terms);
  const section = best(page.sections, (each) => 2 * inHeading(each) + matches(each.text, terms));
  return inHeading(section) || matches(section.text, terms) > matches(page.fields.names, terms) ? section : undefined;
}

// The API section of a function that has the option. `n_repeats` and `grid=` are surely code,
// and a plain `grid` may be, if the query says nothing else.
function optionHit(pages, query, terms) {
  const text = fold(query);
  const code = text.match(/[a-z]\w*_\w+|\w+(?= ?[=(])/g) ?? [];
  const names = code.length || terms.length > 1 ? code : (text.match(/\w+/g) ?? []);
  const keys = names.map(keyOf);
  const isNamed = (option) => keys.includes(keyOf(option));
  const named = ({ options = [] }) => options.filter(isNamed).length;
  const page = pages.find(({ sections }) => sections.some(named));
  if (!page) return undefined;
  const section = best(page.sections.filter(named), (each) => 2 * named(each) + matches(each.title, terms));
  // An option is mentioned first in the signature, and then where it is explained.
  const name = section.options.findLast(isNamed);
  const from = section.text.indexOf(name, section.text.indexOf(name) + 1);
  return { page, section, from, isSure: code.length > 0 };
}

function messageHit({ pages, messages }, query) {
  const message = quotedMessage(messages, query);
  const [url, id] = message?.url.split("#") ?? [];
  const page = pages.find((each) => each.url === url);
  return page && { page, section: page.sections.find((each) => each.id === id), text: message.text, isSure: message.isSure };
}

function excerpt(text, from) {
  let start = Math.max(0, from - EXCERPT.before);
  let end = start + EXCERPT.length;
  while (isInsideWord(text, start)) start--;
  while (isInsideWord(text, end)) end++;
  return `${start ? "…" : ""}${text.slice(start, end).trim()}${text.slice(end).trim() ? "…" : ""}`;
}

// A whole name in code, such as `X_test`, says more than an earlier `test`.
function firstMark(text, highlight) {
  const marks = [...text.matchAll(new RegExp(highlight, "gi"))];
  return (marks.find(([mark]) => mark.includes("_")) ?? marks[0])?.index ?? 0;
}

function resultFor({ page, section, text, from }, highlight) {
  return {
    url: page.url + (section?.id ? `#${section.id}` : ""),
    label: page.label,
    title: section?.title ? `${page.title} › ${section.title}` : page.title,
    text: text ?? (section?.text ? excerpt(section.text, from ?? firstMark(section.text, highlight)) : page.description),
    highlight,
  };
}

// A message or an option comes first if the query surely is one, and second if it may be.
export function find(index, pasted) {
  const message = messageHit(index, pasted.slice(-MAX_PASTE));
  const query = (message ? withoutNames(pasted) : pasted).slice(-MAX_QUERY);
  const terms = termsOf(query, index.dictionary);
  if (!terms.length) return [];
  const exact = [message, optionHit(index.pages, query, terms)].filter(Boolean);
  const ranked = rank(index.pages, terms)
    .slice(0, MAX_RESULTS)
    .map((page) => exact.find((hit) => hit.page === page) ?? { page, section: sectionFor(page, terms) });
  const hits = [...exact.filter((hit) => hit.isSure), ...ranked.slice(0, 1), ...exact, ...ranked];
  const highlight = highlightOf(terms);
  return [...new Set(hits)].slice(0, MAX_RESULTS).map((hit) => resultFor(hit, highlight));
}
