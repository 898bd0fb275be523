// The rubric being edited and its pins, with undo and redo.
import { SIDES, allParts, newId, partAt, pathOf } from "./parts.js";

const ids = new WeakMap();
const idOf = (part) => ids.get(part) ?? ids.set(part, Symbol()).get(part);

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

// A pin names its traits when stored, and also knows them by id here, so that it follows one that is renamed.
// What it expects of a trait that is gone is kept, so that the loss shows.
function openedPin(pin, traits) {
  const expected = Object.entries(pin.traits).map(([name, earned]) => ({ id: traits.find((trait) => trait.name === name)?.id, name, earned }));
  return { ...pin, traits: expected };
}

function storedPin(pin, traits) {
  const now = (id) => traits.find((trait) => trait.id === id);
  const goneFirst = pin.traits.toSorted((a, b) => Boolean(now(a.id)) - Boolean(now(b.id)));
  return { ...pin, traits: Object.fromEntries(goneFirst.map(({ id, name, earned }) => [now(id)?.name ?? name, earned])) };
}

/** Fires "change" after every edit, and "restructure" too when the form has to be drawn again. */
export class Draft extends EventTarget {
  #past = [];
  #future = [];
  #typingIn = null;

  constructor({ rubric, pins }) {
    super();
    this.rubric = complete(rubric);
    this.pins = pins.map((pin) => openedPin(pin, rubric.traits));
  }

  /** In the shape in which it is stored. */
  get content() {
    const { traits } = this.rubric;
    return {
      rubric: { ...this.rubric, traits: traits.map(({ id, ...trait }) => trait) },
      pins: this.pins.map((pin) => storedPin(pin, traits)),
    };
  }

  /** Gives an object whose `path` is wherever the part has got to, through moves and undos. Undefined once it is gone. */
  follow(path) {
    const [draft, id] = [this, idOf(partAt(this.rubric, path))];
    return {
      get path() {
        return allParts(draft.rubric).find(([, part]) => ids.get(part) === id)?.[0];
      },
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
    const [rubric, pins] = structuredClone([this.rubric, this.pins]);
    for (const [path, part] of allParts(this.rubric)) ids.set(partAt(rubric, path), idOf(part));
    this.#past.push([rubric, pins]);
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
