// Conveniences only: every page can be read without this script.
const labels = JSON.parse(document.getElementById("labels").textContent);

document.querySelector(".theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", style.colorScheme);
});

// Headings have the same anchors in every language, so the switch keeps the reader's place.
for (const link of document.querySelectorAll(".languages a")) {
  link.addEventListener("click", () => (link.hash = location.hash));
}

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
  const passed = (link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top < 140;
  const current = contents.findLast(passed);
  for (const link of contents) link.ariaCurrent = link === current ? "location" : null;
}, { passive: true });

// plotly weighs several megabytes, so it loads only when the reader asks for a figure.
function loadPlotly() {
  return window.Plotly ?? new Promise((onload, onerror) => {
    const src = new URL("../plotly.min.js", import.meta.url);
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

// plotly's slider takes no keys of its own.
function moveSlider({ key, currentTarget: plot }) {
  const slider = plot.layout?.sliders?.[0];
  const active = (slider?.active ?? 0) + { ArrowLeft: -1, ArrowRight: 1 }[key];
  const step = slider?.steps[active];
  if (!step) return;
  Plotly[step.method ?? "restyle"](plot, ...step.args);
  Plotly.relayout(plot, { "sliders[0].active": active });
}

for (const button of document.querySelectorAll("[data-figure]")) {
  button.addEventListener("click", async () => {
    button.disabled = true;
    try {
      const [response] = await Promise.all([fetch(button.dataset.figure), loadPlotly()]);
      const figure = await response.json();
      const plot = Object.assign(document.createElement("div"), { className: "plot", role: "group", tabIndex: 0 });
      plot.ariaLabel = button.parentElement.querySelector("img").alt;
      button.parentElement.replaceChildren(plot);
      plot.addEventListener("keydown", moveSlider);
      plot.focus({ preventScroll: true });
      const layout = { ...figure.layout, width: undefined, height: undefined, autosize: true };
      await Plotly.newPlot(plot, { ...figure, layout, config: { responsive: true, displayModeBar: false } });
    } catch {
      Object.assign(button, { disabled: false, textContent: labels.failed });
    }
  });
}
