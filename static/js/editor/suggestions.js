// The panel that offers rules: for a part, for a response that is scored wrong, or made of selected text.
import { byId, element, keepingFocus } from "../dom.js";
import { debounced, serially } from "../http.js";
import { asRule } from "./draft.js";
import { say } from "../drafts/notices.js";
import { addRule, pathOf, typeOf } from "./parts.js";
import { ask } from "./preview.js";
import { countButton, OUTCOMES } from "./counts.js";
import { plural } from "../plural.js";

const panel = byId("suggestions");
const title = byId("suggestions-title");
const list = byId("suggestions-list");
const source = byId("suggestions-source");
const text = byId("suggestions-text");
const place = byId("suggestions-place");
const UAR_CHANGE = "The change in agreement with the human scores, averaged over the scores (UAR)";

export class Suggestions {
  /** One of { part }, where null is the whole rubric, { response } and { selection, language }. */
  #wanted = null;
  #opener = null;
  #lastGroup = null;

  constructor(draft, url) {
    this.draft = draft;
    this.refresh = serially(() => this.#load(url));
    const refreshSoon = debounced(this.refresh, 300);
    const outdate = () => {
      list.ariaBusy = true;
      refreshSoon();
    };
    draft.addEventListener("change", outdate);
    place.addEventListener("change", () => {
      this.#wanted.place = place.value;
      outdate();
    });
    text.addEventListener("input", () => {
      this.#wanted.selection = text.value;
      outdate();
    });
    byId("suggestions-close").addEventListener("click", () => this.#close());
    panel.addEventListener("keydown", ({ key }) => key === "Escape" && this.#close());
    byId("rubric").addEventListener("focusin", ({ target }) => {
      const group = target.closest(".group") ?? target.closest("[data-part]")?.querySelector(".group");
      if (group) this.#lastGroup = draft.follow(group.dataset.part);
    });
  }

  forPart(path) {
    this.#open(`Rules that would help ${path ? `this ${typeOf(path)}` : "the rubric"}`, {
      part: path ? this.draft.follow(path) : null,
    });
  }

  forResponse(response, key) {
    this.#open(`Rules that would make response ${key} right`, { response });
  }

  /** The rule goes to the group that was last worked in, unless the author chooses another place. */
  forSelection(selection, language) {
    text.value = "";
    this.#open("Make a rule", { selection, language, place: this.#lastGroup?.path ?? "" });
  }

  #open(heading, wanted) {
    this.#wanted = wanted;
    this.#opener = document.activeElement.id;
    title.textContent = heading;
    list.replaceChildren(element("li", { className: "muted" }, "Looking…"));
    list.ariaBusy = null;
    source.hidden = !("selection" in wanted);
    panel.hidden = false;
    title.focus();
    this.refresh();
  }

  #close() {
    this.#wanted = null;
    panel.hidden = true;
    this.#point(null);
    byId(this.#opener)?.focus();
  }

  #point(path) {
    document.querySelector(".suggested-for")?.classList.remove("suggested-for");
    document.querySelector(`[data-part="${path}"]`)?.classList.add("suggested-for");
  }

  async #load(url) {
    const wanted = this.#wanted;
    if (!wanted) return;
    const { part, place: chosen, ...fields } = wanted;
    const path = part ? part.path : (chosen ?? "");
    if (path === undefined) return this.#close();
    try {
      const offer = await ask(url, this.draft, { ...fields, part: path });
      if (offer && wanted === this.#wanted && wanted.selection === fields.selection && wanted.place === chosen) {
        this.#show(offer, path);
      }
    } catch (error) {
      list.replaceChildren(element("li", { className: "problem" }, error.message));
    }
  }

  #show({ suggestions, excuse, places, selection }, path) {
    const goesTo = suggestions[0]?.place ?? path;
    if (!source.hidden) {
      place.replaceChildren(
        ...places.map(([value, name]) => element("option", { value, selected: value === goesTo }, name)),
      );
      if (!text.value && document.activeElement !== text) text.value = selection;
    }
    this.#point(source.hidden ? path : goesTo);
    const showsPlace = source.hidden && typeOf(path) !== "group";
    keepingFocus(() =>
      list.replaceChildren(...suggestions.map((suggestion, at) => this.#row(suggestion, at, showsPlace)))
    );
    if (excuse) list.append(element("li", { className: "muted" }, excuse));
    if (list.ariaBusy === null) document.querySelector(".suggested-for")?.scrollIntoView({ block: "nearest" });
    list.ariaBusy = false;
  }

  #row(suggestion, at, showsPlace) {
    const { rule, wording, where, matches, mended, broken, uarChange } = suggestion;
    const filter = { rule: suggestion.place, proposal: JSON.stringify(rule) };
    const effect = (name) =>
      countButton(
        `${suggestion[name]} now ${OUTCOMES[name]}`,
        `It would make ${plural(suggestion[name], "score")} ${OUTCOMES[name]}`,
        { ...filter, effect: name },
        `Made ${OUTCOMES[name]} by adding ${wording}`,
        {
          className: `link ${suggestion[name] ? name : "none"}`,
        },
      );
    return element(
      "li",
      {},
      element(
        "div",
        { dir: "auto" },
        element("b", {}, wording),
        broken > mended && element("span", { className: "remark" }, " ⚠ Does more harm than good"),
        showsPlace && element("div", { className: "help" }, where),
      ),
      countButton(`in ${matches}`, `Found in ${plural(matches, "response")}`, filter, `With ${wording}`),
      effect("mended"),
      effect("broken"),
      element(
        "span",
        { className: "uar", title: UAR_CHANGE },
        mended + broken > 0 && `agreement ${uarChange <= -0.0005 ? "−" : "+"}${Math.abs(uarChange).toFixed(3)}`,
      ),
      element("button", {
        id: `suggestion-${at}`,
        "aria-label": `Add ${wording}`,
        onclick: () => this.#add(suggestion),
      }, "Add"),
    );
  }

  #add({ rule, place: path, wording, where }) {
    if (list.ariaBusy === "true") return; // The places may have moved since these were worked out.
    const { draft } = this;
    const isDone = "selection" in this.#wanted;
    const added = asRule(structuredClone(rule));
    if (isDone) this.#close();
    draft.restructure(() => (addRule(draft.rubric, path, added), isDone ? added : null));
    document.querySelector(`[data-part="${pathOf(draft.rubric, added)}"]`).scrollIntoView({ block: "nearest" });
    say(`Added ${wording} to ${where}.`, { undo: () => draft.undo(), until: draft });
  }
}
