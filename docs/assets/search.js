// Matches text as it is written, so no language needs a dictionary or a word segmenter.
const labels = JSON.parse(document.getElementById("labels").textContent);
const form = document.querySelector(".search");
const input = form.elements.query;
const results = form.querySelector(".results");

const WEIGHTS = { title: 8, keywords: 6, headings: 2.5, description: 2.5, text: 1.5 };
const TUTORIAL_BOOST = 1.3;
const MAX_RESULTS = 8;
const COMMON = 5;
const CJK = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー";
const WORDS = new RegExp(`([${CJK}]+)|(?:(?![${CJK}])[\\p{L}\\p{N}])+`, "gu");

const fold = (text) => text.normalize("NFKC").toLowerCase();
let index;

async function loadIndex() {
  const pages = await (await fetch(`${form.dataset.root}search.json`)).json();
  for (const page of pages) {
    const joined = (key) => page.sections.map((section) => section[key]).join("\n");
    const fields = { ...page, headings: joined("title"), text: joined("text") };
    page.fields = Object.keys(WEIGHTS).map((name) => [name, fold(fields[name])]);
  }
  return { pages, corpus: pages.flatMap((page) => page.fields.map(([, text]) => text)).join("\n") };
}

// Cut text without spaces into the longest pieces that are common on the site, or else occur on it.
// A string that occurs only once or twice is often two words that happen to meet there.
function pieces(run, corpus) {
  if (run.length === 1) return [run];
  const starts = Array.from({ length: run.length - 1 }, (_, n) => run.slice(0, run.length - n));
  const longest = (times) => starts.find((start) => corpus.split(start, times + 1).length > times);
  const piece = longest(COMMON) ?? longest(1);
  const rest = run.slice(piece?.length ?? 1);
  return [...(piece ? [piece] : []), ...(rest.length > 1 ? pieces(rest, corpus) : [])];
}

// A word matches where another starts with it, once a common English ending is gone.
function wordPattern(word) {
  const stem = word.replace(/(?<=\w{3})(ies|ing|ed|es|(?<!s)s|e|y)$/, "");
  return `(?<![a-z0-9])${stem}${word.length < 4 ? "s?(?![a-z])" : "[a-z]*"}`;
}

function termsOf(query, corpus) {
  const patterns = [...fold(query).matchAll(WORDS)].flatMap(([word, run]) =>
    run ? pieces(run, corpus) : wordPattern(word),
  );
  return patterns.map((pattern) => new RegExp(pattern, "gi"));
}

const count = (text, term) => text.match(term)?.length ?? 0;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// Repeats count for less and less, and a match counts for more in a short title.
function strength(page, term) {
  return sum(page.fields.map(([name, text]) => {
    const hits = count(text, term);
    if (name === "text") return (WEIGHTS.text * 2 * hits) / (hits + 3);
    const share = name === "title" && hits ? text.match(term)[0].length / text.length : 0;
    return hits ? WEIGHTS[name] * (1 + share) : 0;
  }));
}

function rank(pages, terms) {
  const phrase = new RegExp(terms.map((term) => term.source).join("[\\s_-]*"), "g");
  const columns = [...terms, phrase].map((term) => pages.map((page) => strength(page, term)));
  const rarity = columns.map((column) => Math.log(1 + pages.length / (1 + column.filter(Boolean).length)));
  const whole = sum(rarity.slice(0, -1));
  return pages
    .map((page, row) => {
      const covered = sum(terms.map((_, t) => (columns[t][row] ? rarity[t] : 0))) / whole;
      const score = sum(columns.map((column, t) => column[row] * rarity[t])) * covered ** 2;
      return { page, covered, score: page.kind === "tutorial" ? score * TUTORIAL_BOOST : score };
    })
    .filter(({ covered }) => covered > 0.4)
    .sort((a, b) => b.score - a.score)
    .map(({ page }) => page);
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

// The top of the page if that is about the query, or else the section that is.
function resultFor(page, terms) {
  const matched = (text) => terms.filter((term) => count(fold(text), term)).length;
  const fit = (section) => matched(section.title) * 2 + matched(section.text);
  const onTop = page.kind === "recipe" || matched(`${page.title} ${page.keywords} ${page.description}`) === terms.length;
  const section = onTop ? null : page.sections.reduce((a, b) => (fit(b) > fit(a) ? b : a));
  const any = new RegExp(`(${terms.map((term) => term.source).join("|")})`, "i");
  const start = Math.max(0, (section?.text.search(any) ?? 0) - 30);
  const text = section?.text ? `${start ? "…" : ""}${section.text.slice(start, start + 140)}…` : page.description;
  const marked = (words) => words.split(any).map((part, n) => (n % 2 ? element("mark", "", part) : part));
  const title = section?.title ? `${page.title} › ${section.title}` : page.title;
  const link = element("a", "", element("span", "eyebrow", page.label), element("strong", "", ...marked(title)), ...marked(text));
  link.href = form.dataset.root + page.url + (section?.id ? `#${section.id}` : "");
  return link;
}

async function update() {
  const { pages, corpus } = await (index ??= loadIndex());
  const query = input.value.trim().slice(0, 100);
  const terms = termsOf(query, corpus);
  const links = terms.length ? rank(pages, terms).slice(0, MAX_RESULTS).map((page) => resultFor(page, terms)) : [];
  results.replaceChildren(...(query && !links.length ? [element("p", "", labels.noResults)] : links));
  results.dataset.query = query;
}

input.addEventListener("focus", update);
input.addEventListener("input", update);
// Safari does not focus a link on a click, which would close the list under the pointer.
results.addEventListener("mousedown", (event) => event.preventDefault());
results.addEventListener("click", () => document.activeElement.blur());
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await update();
  results.querySelector("a")?.click();
});
form.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const stops = [input, ...results.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(document.activeElement) + step]?.focus();
  }
  if (event.key === "Escape") document.activeElement.blur();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === input) return;
  event.preventDefault();
  input.focus();
});
