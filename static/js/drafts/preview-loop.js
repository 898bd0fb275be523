// Keeps an editor's preview up to date. The server does all the scoring, and sends HTML that it escaped.
import { byId, keepingFocus } from "../dom.js";
import { debounced, request, RETRY_AFTER, serially } from "../http.js";

/** Posts the draft as it is now, saved or not, with more `fields`, and gives the server's answer. */
export function postDraft(url, draft, fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(draft.content)) form.set(name, JSON.stringify(value));
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return request(url, "POST", form);
}

/** Asks for a preview after each change, one request at a time, and tries again after a failure that may pass. */
export class PreviewLoop {
  #options;
  #retry;
  #drawn = {};

  /**
   * `load` gives the server's answer, or null if that is not to be shown.
   * `parts` are the ids of the elements whose HTML the answer holds, and `show` draws the rest of it.
   * `delay` is how many milliseconds `refreshSoon` waits for more changes.
   */
  constructor(draft, options) {
    this.#options = options;
    this.refresh = serially(() => this.#update());
    this.refreshSoon = debounced(this.refresh, options.delay);
    this.#retry = debounced(this.refresh, RETRY_AFTER);
    draft.addEventListener("change", this.refreshSoon);
  }

  async #update() {
    const trouble = byId("preview-trouble");
    byId("responses").ariaBusy = "true";
    try {
      const answer = await this.#options.load();
      if (answer) this.#redraw(answer);
      trouble.hidden = true;
    } catch (error) {
      trouble.textContent = `The figures and responses below are out of date. ${error.message}`;
      trouble.hidden = false;
      if (error.mayPass || error.isSignedOut) this.#retry();
    }
    byId("responses").ariaBusy = "false";
  }

  /** Replaces the parts that changed. What was unfolded stays so, and the focus stays where it was. */
  #redraw(answer) {
    const unfolded = [...document.querySelectorAll("details[id][open]")].map((details) => details.id);
    const replaceParts = () => {
      for (const part of this.#options.parts) {
        if (this.#drawn[part] !== answer[part]) byId(part).innerHTML = answer[part];
      }
      for (const id of unfolded) byId(id)?.toggleAttribute("open", true);
    };
    keepingFocus(replaceParts, () => byId("listing"));
    this.#drawn = answer;
    this.#options.show(answer);
  }
}
