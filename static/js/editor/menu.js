// The menu behind each part's handle.
import { element } from "../dom.js";
import { canShift, duplicate, move, remove, shift } from "./actions.js";
import { lists, partAt, splitPath, typeOf } from "./parts.js";

const menu = document.getElementById("part-menu");
const MARGIN = 8;

function item(label, keys, act, disabled = false) {
  const onclick = () => {
    menu.hidePopover();
    act();
  };
  return element(
    "button",
    { role: "menuitem", onclick, disabled },
    element("span", {}, label),
    keys && element("kbd", { "aria-hidden": true }, keys),
  );
}

function items(draft, path, suggest) {
  const type = typeOf(path);
  const elsewhere = [...lists(draft.rubric)].filter((list) => list.type === type && list.path !== splitPath(path)[0]);
  const moveTo = (list) =>
    item(`Move to ${list.name}`, "", () => move(draft, path, list.path, partAt(draft.rubric, list.path).length));
  return [
    !["rule", "level"].includes(type) && item("Suggest rules", "", () => suggest(path)),
    item("Move up", "Alt ↑", () => shift(draft, path, -1), !canShift(draft, path, -1)),
    item("Move down", "Alt ↓", () => shift(draft, path, 1), !canShift(draft, path, 1)),
    item("Duplicate", "Ctrl D", () => duplicate(draft, path)),
    item("Delete", "", () => remove(draft, path)),
    elsewhere.length > 0 && element("hr"),
    ...elsewhere.map(moveTo),
  ].filter(Boolean);
}

export function openMenu(handle, draft, path, suggest) {
  menu.replaceChildren(...items(draft, path, suggest));
  menu.showPopover();
  const { left, bottom } = handle.getBoundingClientRect();
  menu.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - menu.offsetWidth - MARGIN))}px`;
  menu.style.top = `${Math.max(MARGIN, Math.min(bottom, innerHeight - menu.offsetHeight - MARGIN))}px`;
  menu.querySelector("button:enabled").focus();
}

menu.addEventListener("keydown", (event) => {
  const buttons = [...menu.querySelectorAll("button:enabled")];
  const at = buttons.indexOf(event.target);
  const next = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined && event.key !== "Tab") return;
  event.preventDefault();
  if (next === undefined) menu.hidePopover();
  else buttons.at(next).focus();
});
