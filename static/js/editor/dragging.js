// Moves a part by its handle: beside another of its type, or into a part that can hold it.
import { move } from "./actions.js";
import { partAt, splitPath, typeOf } from "./parts.js";

const HOLDERS = { rule: ["group", ""], group: ["evidence", ".equations"], evidence: ["trait", ".positive_evidence"] };

function landing(draft, type, { target, clientY }) {
  const sibling = target.closest(`.${type}[data-part]`);
  if (sibling) {
    const [listPath, index] = splitPath(sibling.dataset.part);
    const { top, height } = sibling.getBoundingClientRect();
    const isAfter = clientY > top + height / 2;
    return { node: sibling, edge: isAfter ? "after" : "before", listPath, index: index + isAfter };
  }
  const [holderType, key] = HOLDERS[type] ?? [];
  const holder = holderType && target.closest(`.${holderType}[data-part]`);
  const listPath = holder && holder.dataset.part + key;
  return holder && { node: holder, edge: "inside", listPath, index: partAt(draft.rubric, listPath).length };
}

export function allowDragging(pane, draft) {
  let dragged = null;
  const unmark = () => pane.querySelector("[data-drop]")?.removeAttribute("data-drop");

  pane.addEventListener("dragstart", (event) => {
    if (!event.target.matches?.(".handle")) return;
    const part = event.target.closest("[data-part]");
    dragged = part.dataset.part;
    event.dataTransfer.effectAllowed = "move";
    event.dataTransfer.setData("application/x-rubric-part", dragged);
    event.dataTransfer.setDragImage(part, 12, 12);
  });
  pane.addEventListener("dragover", (event) => {
    unmark();
    const place = dragged && landing(draft, typeOf(dragged), event);
    if (!place) return;
    event.preventDefault();
    place.node.dataset.drop = place.edge;
  });
  pane.addEventListener("drop", (event) => {
    const path = dragged;
    const place = dragged && landing(draft, typeOf(dragged), event);
    dragged = null;
    if (!place) return;
    event.preventDefault();
    unmark();
    if (place.node.dataset.part !== path) move(draft, path, place.listPath, place.index);
  });
  pane.addEventListener("dragend", () => {
    dragged = null;
    unmark();
  });
}
