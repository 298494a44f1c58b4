// The language switch: it stays within reach, and takes the reader's place to the other page.
import { currentPlace, returnTo } from "./place.js";

const floating = document.querySelector(".floating-switch");
if (floating) {
  const masthead = new IntersectionObserver((entries) => (floating.hidden = entries.at(-1).isIntersecting));
  masthead.observe(document.querySelector(".languages"));
}

function follow(event) {
  const link = event.currentTarget;
  const place = currentPlace();
  // The anchor is the same in every language, and serves a new tab or a copied link too.
  link.hash = place.anchor;
  if (event.type !== "click" || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.ariaCurrent) {
    event.preventDefault();
    link.closest(":popover-open")?.hidePopover();
    return;
  }
  sessionStorage.setItem("place", JSON.stringify({ ...place, path: link.pathname }));
  // The browser's own jump to an anchor would undo the return to the exact point.
  if (place.point) link.hash = "";
}

for (const link of document.querySelectorAll(".languages a, .floating-switch a")) {
  for (const type of ["click", "auxclick", "contextmenu"]) link.addEventListener(type, follow);
}

const place = JSON.parse(sessionStorage.getItem("place"));
sessionStorage.removeItem("place");
if (place?.path === location.pathname) returnTo(place);
