// Orders pages by how well they match a query's terms.
import { fold } from "./words.js";

const WEIGHTS = {
  // For each term, by where the page has it.
  title: 2, name: 3, description: 1.5, headings: 1, text: 2,
  // For having the terms together.
  bestName: 4, bestHeading: 2.5, bestSentence: 1.5,
};
const TUTORIAL_BOOST = 1.1;
const PASSING_MENTION = 0.5;
const USUAL_LENGTH = 2500;
const LEAST_SHARE_OF_BEST = 0.15;

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
export const has = (text, term) => text.search(term.pattern) >= 0;

export function fieldsOf(page) {
  const joined = (key) => fold(page.sections.map((section) => section[key]).join("\n"));
  const [title, description, names] = [page.title, page.description, page.names.join("\n")].map(fold);
  return { title, description, names, headings: joined("title"), text: joined("text") };
}

// Repeats in the text count for less and less, and for less on a long page.
function strength(fields, term) {
  const hits = fields.text.match(term.pattern)?.length ?? 0;
  return (
    WEIGHTS.title * has(fields.title, term) +
    WEIGHTS.name * has(fields.names, term) +
    WEIGHTS.description * has(fields.description, term) +
    WEIGHTS.headings * has(fields.headings, term) +
    (WEIGHTS.text * hits) / (hits + 1 + fields.text.length / USUAL_LENGTH)
  );
}

// From 0 to 1: how much of the query is in the text.
const covered = (text, terms) => sum(terms.map((term) => (has(text, term) ? term.share : 0)));

// A name counts most when it has all of the query, and little else.
function nameFit(name, terms) {
  const rest = terms.reduce((text, term) => text.replace(term.pattern, ""), name);
  return covered(name, terms) * (1 - rest.trim().length / name.length);
}

function score({ fields, kind }, terms, row) {
  const found = terms.filter((term) => term.strengths[row]);
  const best = (texts, fit) => Math.max(0, ...texts.map((text) => fit(text, found)));
  const bestLine = (lines) => best(lines.split("\n").filter(Boolean), nameFit);
  const total =
    sum(found.map((term) => term.share * term.strengths[row])) +
    Math.max(WEIGHTS.bestName * bestLine(fields.names), WEIGHTS.bestHeading * bestLine(fields.headings)) +
    WEIGHTS.bestSentence * best(`${fields.description}\n${fields.text}`.split(/\. |[。\n]/), covered) ** 2;
  return total * sum(found.map((term) => term.share)) ** 0.5 * (kind === "tutorial" ? TUTORIAL_BOOST : 1);
}

// Each term's share of the query is larger the fewer pages have it. It is smaller if no page is
// named for it, as with "income": readers ask about their own data, and the examples have some too.
function weighed(pages, terms) {
  const measured = terms.map((term) => {
    const strengths = pages.map((page) => strength(page.fields, term));
    const spread = sum(strengths.map((value) => Math.min(1, value / WEIGHTS.name)));
    const isTopic = pages.some(({ fields }) => has(fields.names, term) || has(fields.description, term));
    const weight = term.weight * (isTopic ? 1 : PASSING_MENTION);
    return { ...term, strengths, rarity: spread && weight * Math.log(1 + pages.length / (2 + spread)) };
  });
  const whole = sum(measured.map((term) => term.rarity)) || 1;
  return measured.map((term) => ({ ...term, share: term.rarity / whole }));
}

export function rank(pages, terms) {
  const shares = weighed(pages, terms);
  const scored = pages.map((page, row) => [page, score(page, shares, row)]).sort((a, b) => b[1] - a[1]);
  return scored.filter(([, value]) => value > LEAST_SHARE_OF_BEST * scored[0][1]).map(([page]) => page);
}
