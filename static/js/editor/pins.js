// Pinning a response with the traits that it should earn.
import { byId, element } from "../dom.js";
import { say } from "../drafts/notices.js";
import { plural } from "../plural.js";

const dialog = byId("pin-dialog");
const ticks = byId("pin-traits");
const badge = byId("pin-badge");

export class Pins {
  #pinning = null;

  constructor(draft, mostPins) {
    Object.assign(this, { draft, mostPins });
    dialog.querySelector("form").addEventListener(
      "submit",
      ({ submitter }) => submitter.value === "pin" && this.#keep(),
    );
    badge.addEventListener("click", () => byId("pins").scrollIntoView({ block: "start" }));
  }

  #indexOf({ text, language }) {
    const lines = (written) => written.replace(/\r\n?/g, "\n");
    return this.draft.pins.findIndex((pin) => lines(pin.text) === lines(text) && pin.language === language);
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
      traits: [],
      score: Number(dataset.atMost),
      at_most: true,
    }));
    if (added.length) draft.restructure(() => void draft.pins.push(...added));
    return added.length < wanted.length ? this.#noRoom : "";
  }

  /** The ticks start as the pin has them, or else as the rubric gives them now. */
  open(article) {
    const { text, language, earned } = article.dataset;
    const pin = this.draft.pins[this.#indexOf(article.dataset)];
    if (!pin && this.draft.pins.length >= this.mostPins) {
      return say(this.#noRoom);
    }
    this.#pinning = { text, language };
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

  #keep() {
    const { pins, rubric } = this.draft;
    const boxes = ticks.querySelectorAll("input");
    const traits = rubric.traits.map(({ id, name }, at) => ({ id, name, earned: boxes[at].checked }));
    const score = rubric.traits.reduce(
      (sum, trait, at) => sum + (traits[at].earned ? (trait.points ?? 1) : 0),
      rubric.min_score ?? 0,
    );
    const at = this.#indexOf(this.#pinning);
    this.draft.restructure(() => void (pins[at < 0 ? pins.length : at] = { ...this.#pinning, traits, score }));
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
