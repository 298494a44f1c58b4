// Shows a figure over the whole screen. Without this script, its link opens the image file.
const dialog = document.querySelector(".enlarged");
const view = dialog.querySelector(".view");

function enlarge(image) {
  const [width, height] = ["width", "height"].map((name) => image.getAttribute(name));
  const copy = Object.assign(new Image(), { src: image.src, alt: image.alt, draggable: false });
  copy.style.setProperty("--width", `${width}px`);
  copy.style.setProperty("--ratio", width / height);
  view.replaceChildren(copy);
  dialog.showModal();
  view.scrollTo(0, 0);
}

for (const link of document.querySelectorAll(".figure a")) {
  const image = link.querySelector("img");
  link.ariaHasPopup = "dialog";
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    enlarge(image);
  });
  link.closest(".figure").querySelector(".enlarge").addEventListener("click", () => enlarge(image));
}

// Fingers and arrow keys pan the view by themselves. A mouse needs help.
view.addEventListener("pointermove", ({ pointerType, buttons, target, movementX, movementY }) => {
  if (pointerType === "mouse" && buttons === 1 && target !== view) view.scrollBy(-movementX, -movementY);
});
