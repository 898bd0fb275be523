// What a rater has chosen in the task on the page, before a score sends it.
import { byId } from "../dom.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const values = (selector) => all(selector).map((box) => box.value);
const pressed = (name) => document.querySelector(`[data-${name}][aria-pressed="true"]`)?.dataset[name] ?? "";

export function choices() {
  return {
    unticked: values('#task [name="member"]:not(:checked)'),
    merged: values('#task [name="similar"]:checked'),
    error_kind: pressed("kind"),
    variant: pressed("alone"),
  };
}

/** Of the buttons with this data attribute, at most one is down. With no button, none is. */
export function toggle(name, button = null) {
  const wasDown = button?.ariaPressed === "true";
  for (const other of all(`[data-${name}]`)) other.ariaPressed = other === button && !wasDown;
  showChoices();
}

export function showChoices() {
  const chosen = choices();
  for (const button of all("[data-rearrange]")) button.disabled = !chosen[button.dataset.rearrange].length;
  const changes = [
    chosen.unticked.length && `without the ${chosen.unticked.length} unticked`,
    chosen.merged.length && `with the ${chosen.merged.length} merged`,
  ];
  byId("target").textContent = chosen.variant
    ? "Score the chosen member alone"
    : ["Score", ...changes.filter(Boolean)].join(", ");
}

/** Puts ticks back on a task that has been drawn again. */
export function restore({ unticked, merged }) {
  for (const box of all('#task [name="member"]')) box.checked = !unticked.includes(box.value);
  for (const box of all('#task [name="similar"]')) box.checked = merged.includes(box.value);
  showChoices();
}

export function moveFocus(step) {
  const boxes = all('#task [type="checkbox"]');
  const at = boxes.findIndex((box) => box.closest("li").contains(document.activeElement));
  boxes[at < 0 && step < 0 ? boxes.length - 1 : Math.min(Math.max(at + step, 0), boxes.length - 1)]?.focus();
}
