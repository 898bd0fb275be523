import { keepingFocus } from "../dom.js";
import { Draft } from "./draft.js";
import { rubricForm } from "./form.js";
import { keepPreviewed } from "./preview.js";
import { keepSaved } from "./saving.js";

const state = JSON.parse(document.getElementById("editor-state").textContent);
const draft = new Draft(state.draft.rubric);
const [pane, undo, redo] = ["rubric", "undo", "redo"].map((id) => document.getElementById(id));

function draw(focus) {
  keepingFocus(() => pane.replaceChildren(...rubricForm(draft)));
  const field = focus && pane.querySelector(`[id^="${focus}"]`);
  field?.focus();
  field?.select?.();
}

draft.addEventListener("restructure", (event) => draw(event.detail));
draft.addEventListener("change", () => {
  undo.disabled = !draft.canUndo;
  redo.disabled = !draft.canRedo;
});
undo.addEventListener("click", () => draft.undo());
redo.addEventListener("click", () => draft.redo());

draw();
keepSaved(draft, state);
keepPreviewed(draft, state);
