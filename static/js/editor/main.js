import { byId, keepingFocus } from "../dom.js";
import { connectUndoButtons } from "../drafts/history.js";
import { Draft } from "./draft.js";
import { allowDragging } from "./dragging.js";
import { Fields } from "./fields.js";
import { rubricForm } from "./form.js";
import { listenToKeys } from "./keys.js";
import { showTraitNames } from "./levels.js";
import { outlineMatches } from "./match-outlines.js";
import { partAt, splitPath } from "./parts.js";
import { Pins } from "./pins.js";
import { Preview } from "./preview.js";
import { humanScoreDialog } from "./human-score.js";
import { followText } from "./rules.js";
import { keepSaved } from "../drafts/saving.js";
import { offerRulesFromSelections } from "./selection.js";
import { connectStressTest } from "./stress.js";
import { Suggestions } from "./suggestions.js";
import { PartCounts } from "./counts.js";

const state = JSON.parse(byId("editor-state").textContent);
const pane = byId("rubric");
const draft = new Draft(state.draft);
const preview = new Preview(draft, state.previewUrl);
const suggestions = new Suggestions(draft, state.suggestionsUrl);
const counts = new PartCounts(pane, draft, state.scale);
const pins = new Pins(draft, state);
const fields = new Fields(draft, (path) => suggestions.forPart(path), state);

/** For the focus, when the part that had it is gone: the part before it, or else its parent. */
function nearestField(id) {
  const [path, control] = id.split(":");
  const [listPath, index] = splitPath(path);
  return byId(`${listPath}.${index - 1}:${control}`) ?? byId(`${listPath}:add`) ?? pane;
}

function draw({ path, control } = {}) {
  keepingFocus(() => {
    pane.replaceChildren(...rubricForm(fields));
    counts.write();
  }, nearestField);
  const part = path && pane.querySelector(`[data-part="${path}"]`);
  const field = part &&
    (byId(`${path}:${control}`) ?? part.querySelector(".rule input") ?? part.querySelector("button"));
  field?.focus();
  if (control === "name") field?.select?.();
}

draft.addEventListener("restructure", (event) => draw(event.detail));
draft.addEventListener("change", () => showTraitNames(pane, draft.rubric));

preview.addEventListener("answer", ({ detail }) => {
  const follow = ([path, { fits }]) =>
    followText(pane.querySelector(`[data-part="${path}"]`), partAt(draft.rubric, path), fits);
  if (Object.entries(detail.rules).filter(follow).length) draft.dispatchEvent(new Event("change"));
  else counts.update(detail);
  pins.update(detail);
});

const onResponse = {
  mend: ({ dataset }) => suggestions.forResponse(dataset.response, dataset.key),
  rule: offerRulesFromSelections(suggestions),
  pin: (article) => pins.open(article),
  unpin: (article) => pins.unpin(article),
  rescore: humanScoreDialog(state, () => Promise.all([preview.refresh(), suggestions.refresh()])),
};
document.addEventListener("click", ({ target }) => onResponse[target.dataset.act]?.(target.closest("article")));

draw();
keepSaved(draft, state, preview.refresh);
connectUndoButtons(draft);
listenToKeys(draft);
allowDragging(pane, draft);
outlineMatches();
connectStressTest(draft, pins, state.stressUrl);
preview.refresh();
