// The rubric being edited, with undo and redo.

/** Fills in what a file may leave out. */
export const completeLanguageSettings = (settings = {}) => ({ stimulus: "", minimum: [], maximum: [], forbidden: [], tolerance: null, negations: [], ...settings });

function complete(rubric) {
  const defaults = { min_score: 0, rules: [], symbols: "graphemes", keep: [], tolerance: null, guards_off: [], earlier_column: "" };
  const languages = Object.entries(rubric.languages ?? {}).map(([tag, settings]) => [tag, completeLanguageSettings(settings)]);
  const references = (rubric.references ?? []).map((reference) => ({ response: "", score: 1, language: "", spans: [], seen: 0, ...reference }));
  return { ...defaults, ...rubric, languages: Object.fromEntries(languages), references };
}

/** Fires "change" after every edit, and "restructure" too when the form has to be drawn again. */
export class Draft extends EventTarget {
  #past = [];
  #future = [];
  #lastField = null;

  constructor(rubric) {
    super();
    this.rubric = complete(rubric);
    const tags = Object.keys(this.rubric.languages);
    this.language = tags.find((tag) => navigator.language.startsWith(tag)) ?? tags[0] ?? "";
  }

  get content() {
    return { rubric: this.rubric };
  }

  /** Of the language that is open. */
  get languageSettings() {
    return this.rubric.languages[this.language];
  }

  get history() {
    return { undo: this.#past.length > 0, redo: this.#future.length > 0 };
  }

  open(language) {
    this.language = language;
    this.dispatchEvent(new Event("restructure"));
    this.dispatchEvent(new Event("language"));
  }

  /** Edits in a row to one `field` are undone together, and leave the form as it is. */
  edit(change, field = null) {
    if (!field || field !== this.#lastField) this.#past.push(JSON.stringify(this.rubric));
    this.#future = [];
    change(this.rubric);
    this.#announce(field);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(JSON.stringify(this.rubric));
    this.rubric = JSON.parse(from.pop());
    this.#announce(null);
  }

  #announce(field) {
    this.#lastField = field;
    if (!this.languageSettings) this.language = Object.keys(this.rubric.languages)[0] ?? "";
    if (!field) this.dispatchEvent(new Event("restructure"));
    this.dispatchEvent(new Event("change"));
  }
}
