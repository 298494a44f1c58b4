// Where the reader is and what they have opened, in terms that hold in every language.
const article = document.querySelector("article");
const all = (selector) => [...article.querySelectorAll(selector)];
const tabs = all(".tabbed-set > input");
const folds = all("details");
// Every language has the same ones, with more or less prose between them.
const landmarks = all("h1, h2, h3, tr[id], .highlight, .figure, .output, details");

// Pixels from the top of the window. What has passed this line is being read.
export const READING_LINE = 140;

const topOf = (element) => element.getBoundingClientRect().top;
const shown = () => landmarks.filter((landmark) => landmark.checkVisibility());

function distanceToNext(landmark) {
  const next = shown().find((other) => topOf(other) > topOf(landmark));
  return (next ? topOf(next) : article.getBoundingClientRect().bottom) - topOf(landmark);
}

// A short section, or one of the last, can be the one that a link led to and not be at the line.
function isAtTarget(target) {
  const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  return topOf(target) >= 0 && topOf(target) < (isAtEnd ? innerHeight : READING_LINE);
}

// The section's `anchor`, and if that is not exact, the `point` that is at the reading line.
function position() {
  const target = article.querySelector(":target");
  if (target && isAtTarget(target)) return { anchor: target.id };
  const passed = shown().filter((landmark) => topOf(landmark) < READING_LINE);
  const last = passed.at(-1);
  if (!last || !scrollY) return { anchor: "" };
  return {
    anchor: passed.findLast((landmark) => landmark.matches(":is(h2, h3, tr)[id]"))?.id ?? "",
    point: {
      // The rows of the glossary are in another order in each language, so an id comes first.
      id: last.id,
      index: landmarks.indexOf(last),
      share: (READING_LINE - topOf(last)) / distanceToNext(last),
    },
  };
}

export function currentPlace() {
  return { ...position(), checked: tabs.map((tab) => tab.checked), open: folds.map((fold) => fold.open) };
}

export function returnTo({ anchor, point, checked, open }) {
  tabs.forEach((tab, n) => (tab.checked = checked[n]));
  folds.forEach((fold, n) => (fold.open = open[n]));
  if (!point) return;
  const landmark = point.id ? document.getElementById(point.id) : landmarks[point.index];
  if (landmark) scrollBy(0, topOf(landmark) + point.share * distanceToNext(landmark) - READING_LINE);
  // Until the page has loaded, the browser would jump to an anchor in the address.
  if (anchor) addEventListener("load", () => setTimeout(() => history.replaceState(null, "", `#${anchor}`)));
}
