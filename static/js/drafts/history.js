// Undo and redo, for the drafts of both editors.
import { byId } from "../dom.js";

/**
 * Fires "change" after every edit, undo and redo, and before it "restructure" when the form has to be drawn again.
 *
 * A subclass gives `state`, a getter and setter of all that an undo puts back. It calls `remember` before each edit and
 * `announce` after it.
 */
export class UndoableDraft extends EventTarget {
  #past = [];
  #future = [];
  #lastField = null;

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  undo() {
    this.#restore(this.#past, this.#future);
  }

  redo() {
    this.#restore(this.#future, this.#past);
  }

  /** Gives a copy of the state that later edits leave alone. */
  copyState() {
    return structuredClone(this.state);
  }

  /** Starts a step that can be undone. Edits in a row to one `field` are one step. */
  remember(field = null) {
    if (!field || field !== this.#lastField) this.#past.push(this.copyState());
    this.#future = [];
  }

  /** Fires the events. An edit to a `field` leaves the form as it is. `focus` is the detail of "restructure". */
  announce({ field = null, focus = {} } = {}) {
    this.#lastField = field;
    if (!field) this.dispatchEvent(new CustomEvent("restructure", { detail: focus }));
    this.dispatchEvent(new Event("change"));
  }

  #restore(from, to) {
    if (!from.length) return;
    to.push(this.state);
    this.state = from.pop();
    this.announce();
  }
}

/** Makes the page's Undo and Redo buttons act on a draft, and disables one that has nothing to do. */
export function connectUndoButtons(draft) {
  byId("undo").addEventListener("click", () => draft.undo());
  byId("redo").addEventListener("click", () => draft.redo());
  draft.addEventListener("change", () => {
    byId("undo").disabled = !draft.canUndo;
    byId("redo").disabled = !draft.canRedo;
  });
}
