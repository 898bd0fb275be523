// The editor's keys. The page lists them under "Keys".
import { byId } from "../dom.js";
import { addAfter, duplicate, shift } from "./actions.js";
import { splitPath } from "./parts.js";

/** Safari has ended a composition by the time that it reports the Enter that ends it, and tells so only by this. */
const COMPOSING = 229;
let lastInRubric = "";

function onPart(draft, event) {
  const { target, key } = event;
  const path = target.closest("[data-part]")?.dataset.part;
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!path) return null;
  if (event.altKey && step && !target.matches("select")) {
    return () => shift(draft, path, step, target.id.slice(path.length + 1));
  }
  if ((event.ctrlKey || event.metaKey) && key.toLowerCase() === "d") return () => duplicate(draft, path);
  if (key === "Enter" && target.matches(".rule input")) {
    return () => addAfter(draft, event.shiftKey ? splitPath(path)[0] : path);
  }
  return null;
}

/** A part's counts are one stop for Tab, and the arrows move among them. */
function amongCounts({ target, key }) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const buttons = [...(target.closest(".tally")?.querySelectorAll("button") ?? [])];
  return step && buttons.length ? () => buttons[buttons.indexOf(target) + step]?.focus() : null;
}

/** Fields outside the rubric keep the browser's own undo. */
function throughHistory(draft, event) {
  const key = event.key.toLowerCase();
  const isElsewhere = event.target.matches("input, textarea") && !event.target.closest("#rubric");
  if (!(event.ctrlKey || event.metaKey) || isElsewhere || event.target.closest("dialog")) return null;
  if (key === "y" || (key === "z" && event.shiftKey)) return () => draft.redo();
  return key === "z" ? () => draft.undo() : null;
}

function betweenPanes({ ctrlKey, metaKey, key, target }) {
  if (key !== "/" || !(ctrlKey || metaKey)) return null;
  if (!target.closest("#rubric")) return () => (byId(lastInRubric) ?? byId("rubric")).focus();
  lastInRubric = target.id;
  return () => byId("view").elements.search.focus();
}

export function listenToKeys(draft) {
  document.addEventListener("keydown", (event) => {
    const isComposing = event.isComposing || event.keyCode === COMPOSING;
    const act = event.key && !isComposing &&
      (onPart(draft, event) || amongCounts(event) || throughHistory(draft, event) || betweenPanes(event));
    if (!act) return;
    event.preventDefault();
    act();
  });
}
