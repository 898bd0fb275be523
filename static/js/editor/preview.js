// Shows what the draft makes of real responses. The server does all the matching, and sends HTML that it escaped.
import { byId, element, keepingFocus } from "../dom.js";
import { RETRY_AFTER, debounced, request, serially } from "../http.js";

/** Asks the server about the draft as it stands. Gives null if the draft has moved on, as its paths may then be wrong. */
export async function ask(url, draft, fields, form = new FormData()) {
  const sent = JSON.stringify(draft.content);
  for (const [name, value] of Object.entries(draft.content)) form.set(name, JSON.stringify(value));
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  const answer = await request(url, "POST", form);
  return sent === JSON.stringify(draft.content) ? answer : null;
}

function offerFlags(select, flags) {
  const options = [["", "Any flag or none"], ...flags.map(([value, text, count]) => [value, `${text} (${count})`])];
  if (options.length !== select.length) select.replaceChildren(...options.map(([value, text]) => element("option", { value }, text)));
  select.hidden = !flags.length;
}

/** Fires "answer" with each preview that it has shown. */
export class Preview extends EventTarget {
  #filter = {};
  #filteredPart = null;
  #page = 1;
  #shown = {};
  #retry;
  #view = byId("view");

  constructor(draft, url) {
    super();
    this.draft = draft;
    this.refresh = serially(() => this.#load(url));
    this.#retry = debounced(this.refresh, RETRY_AFTER);
    const refreshSoon = debounced(this.refresh, 80);
    draft.addEventListener("change", refreshSoon);
    draft.addEventListener("restructure", () => this.#followPart());
    this.#view.addEventListener("submit", (event) => event.preventDefault());
    document.addEventListener("input", ({ target }) => {
      if (target.form !== this.#view) return;
      if (target.name !== "attempt") this.#page = 1;
      refreshSoon();
    });
    // What is folded away is fetched only when it is unfolded.
    document.addEventListener("toggle", ({ target }) => target.matches("[data-unfolds][open]:not([data-explained])") && this.refresh(), true);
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
    [this.#filter, this.#page] = [filter, 1];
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

  #explained() {
    return [...document.querySelectorAll("[data-unfolds][open]")].map((details) => details.dataset.unfolds);
  }

  async #load(url) {
    const trouble = byId("preview-trouble");
    try {
      const fields = { page: this.#page, explained: this.#explained().join(" "), ...this.#filter };
      const preview = await ask(url, this.draft, fields, new FormData(this.#view));
      if (preview) this.#show(preview);
      trouble.hidden = true;
    } catch (error) {
      trouble.textContent = `The preview is out of date. ${error.message}`;
      trouble.hidden = false;
      if (error.mayPass || error.isSignedOut) this.#retry();
    }
  }

  #show(preview) {
    const open = [...document.querySelectorAll("details[id][open]")].map((details) => details.id);
    keepingFocus(() => {
      for (const part of ["figures", "responses", "attempt", "pins"]) {
        if (this.#shown[part] !== preview[part]) byId(part).innerHTML = preview[part];
      }
      for (const id of open) byId(id)?.toggleAttribute("open", true);
    }, () => byId("listing"));
    this.#shown = preview;
    offerFlags(this.#view.elements.flag, preview.flags);
    this.dispatchEvent(new CustomEvent("answer", { detail: preview }));
    const filter = JSON.stringify(this.#filter);
    const pressed = [...document.querySelectorAll("[data-label]")].find((count) => count.dataset.filter === filter);
    if (pressed) byId("clear-filter").textContent = `${pressed.dataset.label} ×`;
  }
}
