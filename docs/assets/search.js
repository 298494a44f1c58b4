// The search box: it loads the index, shows what `search/find.js` finds, and takes the keys.
import { find, prepare } from "./search/find.js";

const labels = JSON.parse(document.getElementById("labels").textContent);
const form = document.querySelector(".search");
const input = form.elements.query;
const results = form.querySelector(".results");

const RETRY_MS = 2000;
const GIVE_UP_MS = 30000;

let loading;
let retry;
let composing = false;

async function loadIndex() {
  const options = { cache: "no-cache", signal: AbortSignal.timeout(GIVE_UP_MS) };
  const response = await fetch(`${form.dataset.root}search.json`, options);
  return prepare(await response.json());
}

// Strings become text nodes, so nothing that a reader types is read as HTML.
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function link({ url, label, title, text, highlight }) {
  const marked = (words) => words.split(highlight).map((part, n) => (n % 2 ? element("mark", "", part) : part));
  const node = element("a", "", element("span", "eyebrow", label), element("strong", "", ...marked(title)), ...marked(text));
  node.href = form.dataset.root + url;
  return node;
}

function show(index) {
  const query = input.value.trim();
  const links = find(index, query).map(link);
  results.replaceChildren(...(query && !links.length ? [element("p", "", labels.noResults)] : links));
  results.dataset.query = query;
}

// It tries again for as long as the reader stays in the box.
function showFailure() {
  loading = undefined;
  if (results.textContent !== labels.searchFailed) results.replaceChildren(element("p", "", labels.searchFailed));
  clearTimeout(retry);
  retry = setTimeout(() => form.contains(document.activeElement) && update(), RETRY_MS);
}

async function update() {
  const index = await (loading ??= loadIndex()).catch(showFailure);
  if (index && !composing) show(index);
}

input.addEventListener("focus", update);
input.addEventListener("input", update);
input.addEventListener("compositionstart", () => (composing = true));
input.addEventListener("compositionend", () => {
  composing = false;
  update();
});
// Safari does not focus a link on a click, which would close the list under the pointer.
results.addEventListener("mousedown", (event) => event.preventDefault());
results.addEventListener("click", (event) => event.target.closest("a") && document.activeElement.blur());
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await update();
  results.querySelector("a")?.click();
});
form.addEventListener("keydown", (event) => {
  // The key is the input method's. Safari ends the composition first, and tells only by code 229.
  if (event.isComposing || event.keyCode === 229) {
    if (event.key === "Enter") event.preventDefault();
    return;
  }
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
