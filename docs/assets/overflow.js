// Marks each side on which a table, code block, formula or figure has more to show. Phones hide
// their scrollbars, and a number that is cut at the edge looks like another number.
function mark(scroller) {
  const { scrollLeft, scrollWidth, clientWidth, parentElement: frame } = scroller;
  const rowName = scroller.querySelector(".row-name");
  frame.style.setProperty("--row-name-width", `${rowName?.offsetWidth ?? 0}px`);
  frame.classList.toggle("more-left", scrollLeft > 1);
  frame.classList.toggle("more-right", scrollLeft + clientWidth < scrollWidth - 1);
}

// A block also changes size when its tab or its solution opens.
const sizes = new ResizeObserver((entries) => entries.forEach(({ target }) => mark(target)));
for (const scroller of document.querySelectorAll(".scroll-frame > *")) {
  sizes.observe(scroller);
  scroller.addEventListener("scroll", () => mark(scroller), { passive: true });
}
