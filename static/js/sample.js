import { showPieces } from "./guide-pieces.js";

showPieces(document.getElementById("shown")?.dataset.language ?? "");

// A digit gives that score, unless the rater has turned single keys off in the queue.
const buttons = [...document.querySelectorAll(".score-button")];

if (localStorage.getItem("review-keys") !== "off" && buttons.every(({ value }) => value.length === 1)) {
  for (const button of buttons) button.ariaKeyShortcuts = button.value;
  document.addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    buttons.find(({ value }) => value === event.key)?.click();
  });
}
