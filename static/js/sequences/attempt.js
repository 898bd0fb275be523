// Highlighting or typing as a student would.
import { byId, element, keepingFocus } from "../dom.js";
import { selectableStimulus, selectedSpan } from "./selectable-stimulus.js";
import { toggled, written } from "./spans.js";

export class Attempt {
  #spans = [];
  #stimulus = "";

  constructor(draft, state, refresh) {
    Object.assign(this, { draft, refresh });
    const tags = state.languages.length ? state.languages : ["en"];
    byId("try-language").append(...tags.map((tag) => element("option", {}, tag)));
    byId("try-language").onchange = refresh;
    byId("try-text").oninput = () => this.#set([]);
    byId("try-clear").onclick = () => {
      byId("try-text").value = "";
      this.#set([]);
    };
    // On the document, because a drag may end outside the stimulus. A double click selects after its pointerup.
    document.addEventListener("pointerup", () => setTimeout(() => this.#takeSelection()));
    for (const event of ["change", "language"]) draft.addEventListener(event, () => this.#draw());
    this.#draw();
  }

  get fields() {
    const language = this.#stimulus ? this.draft.language : byId("try-language").value;
    return { language, attempt: byId("try-text").value, attempt_spans: written(this.#spans) };
  }

  #takeSelection() {
    const span = selectedSpan(byId("test-passage"), { trim: false });
    if (!span) return;
    getSelection().removeAllRanges();
    byId("try-text").value = "";
    this.#set(toggled(this.#spans, span));
  }

  #set(spans) {
    this.#spans = spans;
    this.#draw();
    this.refresh();
  }

  #draw() {
    const { language, languageSettings } = this.draft;
    const text = languageSettings?.stimulus ?? "";
    if (text !== this.#stimulus) [this.#stimulus, this.#spans] = [text, []];
    byId("try-highlight").hidden = !text;
    byId("try-language").hidden = Boolean(text) || byId("try-language").length < 2;
    const scrolled = byId("test-passage")?.scrollTop ?? 0;
    const stimulus = selectableStimulus({
      id: "test-passage",
      label: "Highlight here",
      language,
      text,
      layers: { lit: this.#spans },
    });
    stimulus.addEventListener("keydown", (event) => event.key === "Enter" && this.#takeSelection());
    keepingFocus(() => byId("try-passage").replaceChildren(stimulus));
    stimulus.scrollTop = scrolled;
  }
}
