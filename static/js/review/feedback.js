// The dialog in which a rater ticks traits and comments. What they choose is saved only with a score.
import { byId, element } from "../dom.js";
import { request } from "../http.js";

export const NO_FEEDBACK = { traits: [], comments: [] };
const MOVES = { ArrowDown: 1, ArrowUp: -1 };
const dialog = byId("feedback-dialog");
const typed = byId("feedback-text");
/** By address, the comments that were written on this page and may not have been saved yet. */
const written = new Map();
let finish = () => {};

const boxes = (kind) => [...byId(`feedback-${kind}`).querySelectorAll("input")];
const ticked = (kind) => boxes(kind).filter((box) => box.checked).map((box) => box.value);
export const inOneLine = ({ traits, comments }) => [...traits.map((name) => `✓ ${name}`), ...comments].join(" · ");

function draw(kind, choices, chosen) {
  const labels = choices.map(([value, label]) =>
    element(
      "label",
      { dir: "auto" },
      element("input", { type: "checkbox", value, checked: chosen.includes(value) }),
      label,
    )
  );
  byId(`feedback-${kind}`).lastElementChild.replaceChildren(...labels);
  byId(`feedback-${kind}`).hidden = !labels.length;
}

function drawAll({ traits, comments }, given) {
  const labelled = ({ name, points }) => [name, points ? `${name} (${points > 0 ? "+" : ""}${points})` : name];
  draw("traits", traits.map(labelled), given.traits);
  draw("comments", [...new Set([...comments, ...given.comments])].map((text) => [text, text]), given.comments);
  narrow();
}

/** Shows only the choices that have every typed word. */
function narrow() {
  const words = typed.value.toLowerCase().split(/\s+/);
  for (const label of dialog.querySelectorAll(".feedback-choices label")) {
    label.hidden = !words.every((word) => label.textContent.toLowerCase().includes(word));
  }
}

function chosen() {
  return { traits: ticked("traits"), comments: ticked("comments") };
}

/** Opens the dialog with `given` ticked, and calls `take` with what is chosen as it closes. */
export async function chooseFeedback({ url, given, about = "", take }) {
  let isOpen = true;
  typed.value = "";
  byId("feedback-about").textContent = about;
  byId("feedback-problem").hidden = true;
  drawAll({ traits: given.traits.map((name) => ({ name })), comments: [] }, given);
  finish = (comment) => {
    const feedback = chosen();
    if (comment && !feedback.comments.includes(comment)) feedback.comments.push(comment);
    if (comment) written.set(url, [...written.get(url) ?? [], comment]);
    isOpen = false;
    dialog.close();
    take(feedback);
  };
  dialog.showModal();
  typed.focus();
  try {
    const { traits, comments } = await request(url);
    if (isOpen) drawAll({ traits, comments: [...comments, ...written.get(url) ?? []] }, chosen());
  } catch (error) {
    byId("feedback-problem").textContent = `${error.message} You can still write a comment.`;
    byId("feedback-problem").hidden = false;
  }
}

dialog.addEventListener("keydown", (event) => {
  event.stopPropagation(); // The page's own keys give scores.
  if (event.isComposing) return;
  if (event.key in MOVES) {
    const stops = [typed, ...dialog.querySelectorAll(".feedback-choices label:not([hidden]) input")];
    stops[stops.indexOf(event.target) + MOVES[event.key]]?.focus();
  } else if (event.key === "Escape") finish("");
  else if (event.key === "Enter" && !event.target.matches("a")) finish(typed.value.trim());
  else return;
  event.preventDefault();
});
// What was typed to find a choice is no new comment.
dialog.querySelector(".feedback-choices").addEventListener("change", () => {
  typed.value = "";
  narrow();
});
typed.addEventListener("input", narrow);
byId("feedback-done").addEventListener("click", () => finish(typed.value.trim()));
