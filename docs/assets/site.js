// Conveniences only: every page can be read without this script.
import { READING_LINE } from "./place.js";

const labels = JSON.parse(document.getElementById("labels").textContent);

document.querySelector(".theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", style.colorScheme);
});

function codeOf(block) {
  const text = block.querySelector("code").textContent.trimEnd();
  if (!text.startsWith(">>> ")) return text;
  // A docstring example: leave out its prompts and its output.
  return text.match(/^(>>>|\.\.\.)( .*)?$/gm).map((line) => line.slice(4)).join("\n");
}

for (const block of document.querySelectorAll(".highlight:not(.doc-signature)")) {
  if (!navigator.clipboard || !block.querySelector("pre > code")) continue;
  const button = Object.assign(document.createElement("button"), { className: "copy", title: labels.copy });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(codeOf(block));
    button.textContent = labels.copied;
    setTimeout(() => (button.textContent = ""), 1500);
  });
  block.append(button);
}

const contents = [...document.querySelectorAll(".contents a")];
addEventListener("scroll", () => {
  const passed = (link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top < READING_LINE;
  const current = contents.findLast(passed);
  for (const link of contents) link.ariaCurrent = link.hash === current?.hash ? "location" : null;
}, { passive: true });

// For browsers that cannot unfold a solution by CSS. Lazy images are left alone: Chromium loads
// them and waits before it prints, but not for any that a script has started.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll(".solution:not([open])");
  for (const solution of folded) solution.open = true;
  addEventListener("afterprint", () => folded.forEach((solution) => (solution.open = false)), { once: true });
});
