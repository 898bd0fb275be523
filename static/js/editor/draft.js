// The rubric being edited, in the shape of its file, with undo and redo.

export const newRule = () => ({ math: "" });
export const newEvidence = () => ({ name: "", equations: [[newRule()]] });

/** Fills in what a file may leave out, so that the form finds every list and every rule is an object. */
function complete(rubric) {
  for (const trait of rubric.traits) {
    for (const side of ["positive_evidence", "negative_evidence"]) {
      trait[side] ??= [];
      for (const evidence of trait[side]) {
        evidence.equations = evidence.equations.map((group) => group.map((rule) => (typeof rule === "string" ? { math: rule } : rule)));
      }
    }
  }
  return rubric;
}

/** Fires "change" after every edit, and "restructure" too when the form has to be drawn again. */
export class Draft extends EventTarget {
  #past = [];
  #future = [];
  #typingIn = null;

  constructor(rubric) {
    super();
    this.rubric = complete(rubric);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Keystrokes in one field are undone together. */
  type(field, change) {
    if (field !== this.#typingIn) this.#remember();
    this.#typingIn = field;
    change();
    this.dispatchEvent(new Event("change"));
  }

  /** `focus` is the start of the id of the field to move to afterwards. */
  restructure(change, focus) {
    this.#remember();
    change();
    this.#announce(focus);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #remember() {
    this.#past.push(structuredClone(this.rubric));
    this.#future = [];
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.rubric);
    this.rubric = from.pop();
    this.#announce();
  }

  #announce(focus) {
    this.#typingIn = null;
    this.dispatchEvent(new CustomEvent("restructure", { detail: focus }));
    this.dispatchEvent(new Event("change"));
  }
}
