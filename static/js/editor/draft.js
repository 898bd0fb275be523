// The rubric being edited and its pins, with undo and redo.
import { SIDES, newId, pathOf } from "./parts.js";

export const asRule = (rule) => (typeof rule === "string" ? { math: rule } : rule);

/** Fills in what a file may leave out, so that the form finds every list and every rule is an object. */
function complete(rubric) {
  for (const trait of rubric.traits) {
    trait.id = newId();
    for (const side of SIDES) {
      trait[side] ??= [];
      for (const evidence of trait[side]) evidence.equations = evidence.equations.map((group) => group.map(asRule));
    }
  }
  return rubric;
}

/** A pin names its traits when stored, and knows them by id here, so that it follows one that is renamed. */
function rekeyed(pin, traits, from, to) {
  const own = traits.filter((trait) => Object.hasOwn(pin.traits, trait[from]));
  return { ...pin, traits: Object.fromEntries(own.map((trait) => [trait[to], pin.traits[trait[from]]])) };
}

/** Fires "change" after every edit, and "restructure" too when the form has to be drawn again. */
export class Draft extends EventTarget {
  #past = [];
  #future = [];
  #typingIn = null;

  constructor({ rubric, pins }) {
    super();
    this.rubric = complete(rubric);
    this.pins = pins.map((pin) => rekeyed(pin, rubric.traits, "name", "id"));
  }

  /** In the shape in which it is stored. */
  get content() {
    const { traits } = this.rubric;
    return {
      rubric: { ...this.rubric, traits: traits.map(({ id, ...trait }) => trait) },
      pins: this.pins.map((pin) => rekeyed(pin, traits, "id", "name")),
    };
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

  /** `change` may return a part. The focus then goes to its `control`, or else to its first field. */
  restructure(change, control = "") {
    this.#remember();
    const part = change();
    this.#announce({ path: part && pathOf(this.rubric, part), control });
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #remember() {
    this.#past.push(structuredClone([this.rubric, this.pins]));
    this.#future = [];
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push([this.rubric, this.pins]);
    [this.rubric, this.pins] = from.pop();
    this.#announce({});
  }

  #announce(focus) {
    this.#typingIn = null;
    this.dispatchEvent(new CustomEvent("restructure", { detail: focus }));
    this.dispatchEvent(new Event("change"));
  }
}
