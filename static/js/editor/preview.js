// Shows what a math draft makes of real responses, and keeps track of which of them are listed.
import { byId, element } from "../dom.js";
import { postDraft, PreviewLoop } from "../drafts/preview-loop.js";

/** Asks the server about the draft as it is. Gives null if it has changed since, as the paths may then be wrong. */
export async function ask(url, draft, fields) {
  const sent = JSON.stringify(draft.content);
  const answer = await postDraft(url, draft, fields);
  return sent === JSON.stringify(draft.content) ? answer : null;
}

function offerFlags(select, flags) {
  const options = [["", "Any flag or none"], ...flags.map(([value, text, count]) => [value, `${text} (${count})`])];
  if (options.length !== select.length) {
    select.replaceChildren(...options.map(([value, text]) => element("option", { value }, text)));
  }
  select.hidden = !flags.length;
}

/** A field under “Try a response” for each column that the rubric uses. A new one starts with its `example`. */
function offerCells(holder, columns) {
  const typed = new Map([...holder.querySelectorAll("input")].map((input) => [input.name, input.value]));
  const names = columns.map(({ key }) => `cell:${key}`);
  if (names.join() === [...typed.keys()].join()) return false;
  holder.replaceChildren(...columns.map(({ key, example }, at) => {
    const input = element("input", { name: names[at], value: typed.get(names[at]) ?? example, maxLength: 100 });
    input.setAttribute("form", "view");
    return element("label", {}, key, input);
  }));
  return true;
}

/** Fires "answer" with each preview that it has shown. */
export class Preview extends EventTarget {
  #filter = {};
  #filteredPart = null;
  #page = 1;
  #view = byId("view");

  constructor(draft, url) {
    super();
    this.draft = draft;
    const loop = new PreviewLoop(draft, {
      load: () => ask(url, draft, this.#fields()),
      parts: ["figures", "responses", "attempt", "pins"],
      show: (preview) => this.#show(preview),
      delay: 80,
    });
    this.refresh = loop.refresh;
    draft.addEventListener("restructure", () => this.#followPart());
    this.#view.addEventListener("submit", (event) => event.preventDefault());
    document.addEventListener("input", ({ target }) => {
      if (target.form !== this.#view) return;
      if (!target.closest("#trying")) this.#page = 1;
      loop.refreshSoon();
    });
    // What is folded away is fetched only when it is unfolded.
    document.addEventListener(
      "toggle",
      ({ target }) => target.matches("[data-unfolds][open]:not([data-explained])") && this.refresh(),
      true,
    );
    byId("clear-filter").addEventListener("click", () => this.#narrow({}));
    document.addEventListener("click", ({ target }) => this.#press(target.dataset));
  }

  async #press({ filter, label, page }) {
    if (filter) {
      // A count promises just so many responses, so the other filters give way to it.
      for (const name of ["search", "flag", "in_language"]) this.#view.elements[name].value = "";
      const { only, ...chosen } = JSON.parse(filter);
      this.#view.elements.only.value = only ?? "";
      await this.#narrow(chosen, label);
    } else if (page) {
      this.#page = page;
      await this.refresh();
    }
    if (filter || page) byId("listing").scrollIntoView({ block: "start" });
  }

  #narrow(filter, label = "") {
    this.#filter = filter;
    this.#page = 1;
    this.#filteredPart = filter.rule && !filter.proposal ? this.draft.follow(filter.rule) : null;
    byId("clear-filter").textContent = `${label} ×`;
    byId("clear-filter").hidden = !label;
    return this.refresh();
  }

  #followPart() {
    if (!this.#filter.rule) return;
    const rule = this.#filteredPart?.path;
    if (rule) this.#filter.rule = rule;
    else this.#narrow({});
  }

  #fields() {
    const unfolded = [...document.querySelectorAll("[data-unfolds][open]")].map((details) => details.dataset.unfolds);
    return {
      ...Object.fromEntries(new FormData(this.#view)),
      page: this.#page,
      explained: unfolded.join(" "),
      ...this.#filter,
    };
  }

  #show(preview) {
    offerFlags(this.#view.elements.flag, preview.flags);
    if (offerCells(byId("attempt-cells"), preview.columns) && preview.attempt) this.refresh();
    this.dispatchEvent(new CustomEvent("answer", { detail: preview }));
    const filter = JSON.stringify(this.#filter);
    const pressed = [...document.querySelectorAll("[data-label]")].find((count) => count.dataset.filter === filter);
    if (pressed) byId("clear-filter").textContent = `${pressed.dataset.label} ×`;
  }
}
