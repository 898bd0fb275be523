// The rubric being edited and its pins.
import { UndoableDraft } from "../drafts/history.js";
import { allParts, newId, partAt, pathOf, SIDES } from "./parts.js";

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
  const traitId = (name) => rubric.traits.find((trait) => trait.name === name)?.id ?? name;
  rubric.levels = (rubric.levels ?? []).map((level) => withTraitsAs(level, traitId));
  return rubric;
}

// A level names its traits when stored, and knows them by id here, so that it follows one that is renamed.
// A name that no trait has is kept as it is, so that the fault shows.
function withTraitsAs(level, convert) {
  return { ...level, traits: (level.traits ?? []).map(convert), unless: (level.unless ?? []).map(convert) };
}

// A pin names its traits when stored, and also knows them by id here, so that it follows one that is renamed.
// What it expects of a trait that is gone is kept, so that the loss shows.
function openedPin(pin, traits) {
  const expected = Object.entries(pin.traits).map(([name, earned]) => ({
    id: traits.find((trait) => trait.name === name)?.id,
    name,
    earned,
  }));
  return { ...pin, traits: expected };
}

function storedPin(pin, traits) {
  const now = (id) => traits.find((trait) => trait.id === id);
  const goneFirst = pin.traits.toSorted((a, b) => Boolean(now(a.id)) - Boolean(now(b.id)));
  return {
    ...pin,
    traits: Object.fromEntries(goneFirst.map(({ id, name, earned }) => [now(id)?.name ?? name, earned])),
  };
}

export class Draft extends UndoableDraft {
  constructor({ rubric, pins }) {
    super();
    this.rubric = complete(rubric);
    this.pins = pins.map((pin) => openedPin(pin, rubric.traits));
  }

  /** In the shape in which it is stored. */
  get content() {
    const { traits, levels } = this.rubric;
    const traitName = (id) => traits.find((trait) => trait.id === id)?.name ?? id;
    return {
      rubric: {
        ...this.rubric,
        traits: traits.map(({ id, ...trait }) => trait),
        levels: levels.map((level) => withTraitsAs(level, traitName)),
      },
      pins: this.pins.map((pin) => storedPin(pin, traits)),
    };
  }

  /** Gives an object whose `path` is where the part is now, after moves and undos. Undefined once it is gone. */
  follow(path) {
    const draft = this;
    const id = idOf(partAt(this.rubric, path));
    return {
      get path() {
        return allParts(draft.rubric).find(([, part]) => ids.get(part) === id)?.[0];
      },
    };
  }

  get state() {
    return { rubric: this.rubric, pins: this.pins };
  }

  set state({ rubric, pins }) {
    this.rubric = rubric;
    this.pins = pins;
  }

  /** Gives each copied part the id of its original, so that `follow` finds it after an undo. */
  copyState() {
    const copy = super.copyState();
    for (const [path, part] of allParts(this.rubric)) ids.set(partAt(copy.rubric, path), idOf(part));
    return copy;
  }

  /** Keystrokes in one field are undone together. */
  type(field, change) {
    this.remember(field);
    change();
    this.announce({ field });
  }

  /** Draws the form again though the draft is the same, with the focus on a `control` of a part. */
  redraw(part, control) {
    this.dispatchEvent(new CustomEvent("restructure", { detail: { path: pathOf(this.rubric, part), control } }));
  }

  /** `change` may return a part. The focus then goes to its `control`, or else to its first field. */
  restructure(change, control = "") {
    this.remember();
    const part = change();
    this.announce({ focus: { path: part && pathOf(this.rubric, part), control } });
  }
}
