// What can be done to a part. The menu, the keys and dragging all come here.
import { say } from "../drafts/notices.js";
import { plural } from "../plural.js";
import { duplicatePart, movePart, newRule, partAt, removePart, splitPath, typeOf } from "./parts.js";

export function remove(draft, path) {
  const [listPath] = splitPath(path);
  const { id } = partAt(draft.rubric, path);
  const levels = draft.rubric.levels.filter(({ traits, unless }) => [...traits, ...unless].includes(id));
  draft.restructure(() => void removePart(draft.rubric, path));
  document.getElementById(`${listPath}:add`).focus();
  const also = levels.length ? `, also from ${plural(levels.length, "level")}` : "";
  say(`The ${typeOf(path)} is removed${also}.`, { undo: () => draft.undo(), until: draft });
}

export function duplicate(draft, path) {
  draft.restructure(() => duplicatePart(draft.rubric, path));
}

export function move(draft, path, listPath, index, control = "menu") {
  draft.restructure(() => movePart(draft.rubric, path, listPath, index), control);
}

export function canShift(draft, path, step) {
  const [listPath, index] = splitPath(path);
  return index + step in partAt(draft.rubric, listPath);
}

/** One place up (-1) or down (1). */
export function shift(draft, path, step, control) {
  const [listPath, index] = splitPath(path);
  if (canShift(draft, path, step)) move(draft, path, listPath, index + (step > 0 ? 2 : -1), control);
}

/** A blank rule after a rule, or a group with one after a group. */
export function addAfter(draft, path) {
  const [listPath, index] = splitPath(path);
  const before = partAt(draft.rubric, path);
  const part = typeOf(path) === "group" ? [newRule(before.at(-1))] : newRule(before);
  draft.restructure(() => {
    partAt(draft.rubric, listPath).splice(index + 1, 0, part);
    return part;
  });
}
