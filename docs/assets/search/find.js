// Answers a query from the index that `sitegen/search.py` writes. It does not touch the page.
import { messagesOf, quotedMessage } from "./messages.js";
import { fieldsOf, has, rank } from "./rank.js";
import { dictionaryOf, termsOf } from "./terms.js";
import { fold } from "./words.js";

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

// None if the whole page is about the query.
function sectionFor(page, terms) {
  if (page.kind === "recipe" || matches(`${page.title} ${page.description}`, terms) === terms.length) return undefined;
  const section = best(page.sections, ({ title, text }) => 2 * matches(title, terms) + matches(text, terms));
  const fit = matches(`${section.title} ${section.text}`, terms);
  const isNamed = matches(page.fields.names, terms) >= fit && !matches(section.title, terms);
  return isNamed ? undefined : section;
}

// The API section of a function that has the option. `n_repeats` and `grid=` are surely code,
// and a plain `grid` may be, if the query says nothing else.
function optionHit(pages, query, terms) {
  const text = fold(query);
  const code = text.match(/[a-z]\w*_\w+|\w+(?= ?[=(])/g) ?? [];
  const names = code.length || terms.length > 1 ? code : (text.match(/\w+/g) ?? []);
  const named = ({ options = [] }) => names.filter((name) => options.includes(name)).length;
  const page = pages.find(({ sections }) => sections.some(named));
  if (!page) return undefined;
  const section = best(page.sections.filter(named), (each) => 2 * named(each) + matches(each.title, terms));
  const name = names.findLast((each) => section.options.includes(each));
  return { page, section, from: section.text.lastIndexOf(name), isSure: code.length > 0 };
}

function messageHit({ pages, messages }, query) {
  const message = quotedMessage(messages, query);
  const [url, id] = message?.url.split("#") ?? [];
  const page = pages.find((each) => each.url === url);
  return page && { page, section: page.sections.find((each) => each.id === id), text: message.text, isSure: message.isSure };
}

function excerpt(text, from) {
  const start = Math.max(0, from - EXCERPT.before);
  return `${start ? "…" : ""}${text.slice(start, start + EXCERPT.length)}…`;
}

function resultFor({ page, section, text, from }, highlight) {
  return {
    url: page.url + (section?.id ? `#${section.id}` : ""),
    label: page.label,
    title: section?.title ? `${page.title} › ${section.title}` : page.title,
    text: text ?? (section?.text ? excerpt(section.text, from ?? section.text.search(highlight)) : page.description),
    highlight,
  };
}

// A message or an option comes first if the query surely is one, and second if it may be.
export function find(index, pasted) {
  const query = pasted.slice(-MAX_QUERY);
  const terms = termsOf(query, index.dictionary);
  if (!terms.length) return [];
  const exact = [messageHit(index, pasted.slice(-MAX_PASTE)), optionHit(index.pages, query, terms)].filter(Boolean);
  const ranked = rank(index.pages, terms)
    .slice(0, MAX_RESULTS)
    .map((page) => exact.find((hit) => hit.page === page) ?? { page, section: sectionFor(page, terms) });
  const hits = [...exact.filter((hit) => hit.isSure), ...ranked.slice(0, 1), ...exact, ...ranked];
  const highlight = new RegExp(`(${terms.map((term) => term.pattern.source).join("|")})`, "i");
  return [...new Set(hits)].slice(0, MAX_RESULTS).map((hit) => resultFor(hit, highlight));
}
