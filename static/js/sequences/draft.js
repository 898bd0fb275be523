// The rubric being edited, and which of its languages is open.
import { UndoableDraft } from "../drafts/history.js";

/** Fills in what a file may leave out. */
export const completeLanguageSettings = (settings = {}) => ({
  stimulus: "",
  minimum: [],
  maximum: [],
  forbidden: [],
  tolerance: null,
  negations: [],
  ...settings,
});

function complete(rubric) {
  const defaults = {
    min_score: 0,
    rules: [],
    symbols: "graphemes",
    keep: [],
    tolerance: null,
    guards_off: [],
    earlier_column: "",
  };
  const languages = Object.entries(rubric.languages ?? {}).map((
    [tag, settings],
  ) => [tag, completeLanguageSettings(settings)]);
  const references = (rubric.references ?? []).map((reference) => ({
    response: "",
    score: 1,
    language: "",
    spans: [],
    seen: 0,
    ...reference,
  }));
  return { ...defaults, ...rubric, languages: Object.fromEntries(languages), references };
}

export class Draft extends UndoableDraft {
  constructor(rubric) {
    super();
    this.rubric = complete(rubric);
    const tags = Object.keys(this.rubric.languages);
    this.language = tags.find((tag) => navigator.language.startsWith(tag)) ?? tags[0] ?? "";
  }

  get content() {
    return { rubric: this.rubric };
  }

  /** The stimulus, marks and settings of the language that is open. */
  get languageSettings() {
    return this.rubric.languages[this.language];
  }

  get state() {
    return this.rubric;
  }

  set state(rubric) {
    this.rubric = rubric;
  }

  open(language) {
    this.language = language;
    this.dispatchEvent(new Event("restructure"));
    this.dispatchEvent(new Event("language"));
  }

  /** Edits in a row to one `field` are undone together, and leave the form as it is. */
  edit(change, field = null) {
    this.remember(field);
    change(this.rubric);
    this.announce({ field });
  }

  /** Opens another language first, if the change took away the one that was open. */
  announce(options) {
    if (!this.languageSettings) this.language = Object.keys(this.rubric.languages)[0] ?? "";
    super.announce(options);
  }
}
