// Pinning a response with the traits that it should earn.
import { byId, element } from "../dom.js";
import { say } from "../drafts/notices.js";
import { postDraft } from "../drafts/preview-loop.js";
import { plural } from "../plural.js";

const dialog = byId("pin-dialog");
const ticks = byId("pin-traits");
const badge = byId("pin-badge");

export class Pins {
  #pinning = null;

  constructor(draft, { mostPins, scoreUrl }) {
    Object.assign(this, { draft, mostPins, scoreUrl });
    dialog.querySelector("form").addEventListener(
      "submit",
      ({ submitter }) =>
        submitter.value === "pin" && this.#keep().catch((error) => say(`It is not pinned. ${error.message}`)),
    );
    badge.addEventListener("click", () => {
      const holding = document.getElementById("holding-pins");
      if (holding) holding.open = true;
      byId("pins").scrollIntoView({ block: "start" });
    });
  }

  /** `cells` are the response's columns, as JSON. A pin lacks those that the rubric came to use after it was made. */
  #indexOf({ text, language, cells = "{}" }) {
    const given = JSON.parse(cells);
    const hasCells = (pin) => Object.entries(pin.cells ?? {}).every(([key, cell]) => (given[key] ?? cell) === cell);
    const lines = (written) => written.replace(/\r\n?/g, "\n");
    return this.draft.pins.findIndex((pin) =>
      lines(pin.text) === lines(text) && pin.language === language && hasCells(pin)
    );
  }

  get #noRoom() {
    return `A draft can have ${this.mostPins} pins. Unpin one first.`;
  }

  has(article) {
    return this.#indexOf(article.dataset) >= 0;
  }

  /** Pins gamed responses at the most that they deserve. Gives a complaint if there was no room for them all. */
  pinGamed(articles) {
    const { draft } = this;
    const wanted = articles.filter((article) => !this.has(article));
    const added = wanted.slice(0, this.mostPins - draft.pins.length).map(({ dataset }) => ({
      text: dataset.text,
      language: dataset.language,
      cells: JSON.parse(dataset.cells ?? "{}"),
      traits: [],
      score: Number(dataset.atMost),
      at_most: true,
    }));
    if (added.length) draft.restructure(() => void draft.pins.push(...added));
    return added.length < wanted.length ? this.#noRoom : "";
  }

  /** The ticks start as the pin has them, or else as the rubric gives them now. */
  open(article) {
    const { text, language, cells, earned } = article.dataset;
    const pin = this.draft.pins[this.#indexOf(article.dataset)];
    if (!pin && this.draft.pins.length >= this.mostPins) {
      return say(this.#noRoom);
    }
    this.#pinning = { text, language, cells };
    dialog.querySelector(".quoted").replaceChildren(article.querySelector(".response").cloneNode(true));
    const tick = (trait, at) =>
      element("input", {
        type: "checkbox",
        checked: pin?.traits.find(({ id }) => id === trait.id)?.earned ?? earned[at] === "1",
      });
    ticks.replaceChildren(
      ...this.draft.rubric.traits.map((trait, at) => element("label", {}, tick(trait, at), ` ${trait.name}`)),
    );
    dialog.showModal();
  }

  /** The server works out the score of the ticked traits, in the same way as it scores a response. */
  async #keep() {
    const { draft } = this;
    const response = this.#pinning;
    const boxes = ticks.querySelectorAll("input");
    const traits = draft.rubric.traits.map(({ id, name }, at) => ({ id, name, earned: boxes[at].checked }));
    const earned = JSON.stringify(traits.filter((trait) => trait.earned).map(({ name }) => name));
    const { score } = await postDraft(this.scoreUrl, draft, { earned });
    const at = this.#indexOf(response);
    const pin = { ...response, cells: JSON.parse(response.cells ?? "{}"), traits, score };
    draft.restructure(() => void (draft.pins[at < 0 ? draft.pins.length : at] = pin));
  }

  unpin(article) {
    const { draft } = this;
    const at = this.#indexOf(article.dataset);
    if (at < 0) return;
    draft.restructure(() => void draft.pins.splice(at, 1));
    say("It is no longer pinned.", { undo: () => draft.undo(), until: draft });
  }

  update({ failingPins }) {
    const count = this.draft.pins.length;
    badge.hidden = !count;
    badge.className = `tag ${failingPins ? "red" : "green"}`;
    badge.textContent = failingPins ? `✗ ${plural(failingPins, "pin")} failing` : `✓ ${plural(count, "pin")} holding`;
    for (const button of document.querySelectorAll(":is(#responses, #attempt) [data-act=pin]")) {
      button.textContent = this.has(button.closest("article")) ? "Pinned" : "Pin";
    }
  }
}
