// Lays a 3D plotly figure over its still, which stays in the page for print.
const labels = JSON.parse(document.getElementById("labels").textContent);

const ANGLE = Math.PI / 18;
const STEEPEST = 8 * ANGLE;
const MOVES = {
  ArrowLeft: { turn: ANGLE },
  ArrowRight: { turn: -ANGLE },
  ArrowUp: { tilt: -ANGLE },
  ArrowDown: { tilt: ANGLE },
  "+": { zoom: 1.15 },
  "=": { zoom: 1.15 },
  "-": { zoom: 1 / 1.15 },
};

// plotly weighs several megabytes, so it loads only when the reader asks for a figure.
function loadPlotly() {
  return window.Plotly ?? new Promise((onload, onerror) => {
    const src = new URL("../plotly.min.js", import.meta.url);
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

const hasWebGL = () => Boolean(document.createElement("canvas").getContext("webgl"));

// What is on the screen. The layout learns of a drag only if a mouse ends it inside the plot.
const cameraOf = (plot) => plot._fullLayout.scene._scene.getCamera();

// Each redraw goes back to the camera of the layout.
function keepView(plot) {
  plot.layout.scene.camera = cameraOf(plot);
}

function moved({ eye, center }, { turn = 0, tilt = 0, zoom = 1 }) {
  const [x, y, z] = ["x", "y", "z"].map((axis) => eye[axis] - center[axis]);
  const distance = Math.hypot(x, y, z) / zoom;
  const azimuth = Math.atan2(y, x) + turn;
  const elevation = Math.max(-STEEPEST, Math.min(STEEPEST, Math.atan2(z, Math.hypot(x, y)) + tilt));
  return {
    center,
    eye: {
      x: center.x + distance * Math.cos(elevation) * Math.cos(azimuth),
      y: center.y + distance * Math.cos(elevation) * Math.sin(azimuth),
      z: center.z + distance * Math.sin(elevation),
    },
  };
}

function connectView(plot, resetButton) {
  const first = cameraOf(plot);
  const look = (camera) => Plotly.relayout(plot, { "scene.camera": structuredClone(camera) });
  resetButton.addEventListener("click", () => look(first));
  plot.addEventListener("keydown", (event) => {
    const move = MOVES[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    look(moved(cameraOf(plot), move));
  });
  for (const end of ["mouseup", "touchend"]) addEventListener(end, () => keepView(plot));
  // The wheel is the page's, and plotly would swallow it even with its zoom switched off.
  plot.addEventListener("wheel", (event) => event.stopPropagation(), { capture: true, passive: true });
}

// The browser's slider stands in for plotly's, which takes no keys and sticks to the pointer.
function connectSlider(plot, label, { steps, active = 0 }) {
  const [name, input] = label.children;
  const showName = () => {
    const html = new DOMParser().parseFromString(steps[input.value].label, "text/html");
    name.textContent = input.ariaValueText = html.body.textContent;
  };
  Object.assign(input, { max: steps.length - 1, value: active });
  input.addEventListener("input", () => {
    const { method = "restyle", args } = steps[input.value];
    showName();
    keepView(plot);
    Plotly[method](plot, ...args);
  });
  showName();
  label.hidden = false;
}

async function draw(panel, { data, layout }) {
  const plot = panel.querySelector(".plot");
  const fitted = { ...layout, sliders: [], width: undefined, height: undefined, autosize: true };
  await Plotly.newPlot(plot, data, fitted, { responsive: true, displayModeBar: false });
  connectView(plot, panel.querySelector(".reset"));
  if (layout.sliders?.length) connectSlider(plot, panel.querySelector(".slider"), layout.sliders[0]);
  plot.focus({ preventScroll: true });
}

async function load(button) {
  const figure = button.closest(".figure");
  const status = figure.querySelector("[role=status]");
  if (!hasWebGL()) {
    status.textContent = labels.noWebGL;
    button.remove();
    return;
  }
  const panel = document.getElementById("interactive").content.firstElementChild.cloneNode(true);
  panel.querySelector(".plot").ariaLabel = figure.querySelector("img").alt;
  button.disabled = true;
  try {
    const [response] = await Promise.all([fetch(button.dataset.figure), loadPlotly()]);
    const description = await response.json();
    figure.append(panel);
    await draw(panel, description);
    button.remove();
  } catch {
    panel.remove();
    Object.assign(button, { disabled: false, textContent: labels.failed });
  }
}

for (const button of document.querySelectorAll("[data-figure]")) {
  button.addEventListener("click", () => load(button));
}
