// The dialog that shows what gamed responses earn from the draft, and offers to pin them.
import { byId } from "../dom.js";
import { serially } from "../http.js";
import { ask } from "./preview.js";

const dialog = byId("stress-dialog");
const results = byId("stress-results");
const trouble = byId("stress-trouble");
const pinAll = byId("stress-pin-all");
const wordOrder = byId("stress-word-order");

const examples = () => [...results.querySelectorAll("article")];

export function connectStressTest(draft, pins, url) {
  function markPinned() {
    for (const article of examples()) {
      const button = article.querySelector("button");
      button.ariaDisabled = pins.has(article);
      button.textContent = `${pins.has(article) ? "Pinned" : "Pin"} at ${article.dataset.atMost}`;
    }
    pinAll.ariaDisabled = examples().every((article) => pins.has(article));
    pinAll.hidden = !examples().length;
  }

  function complain(message) {
    trouble.textContent = message;
    trouble.hidden = !message;
  }

  function pin(articles) {
    complain(pins.pinGamed(articles));
    markPinned();
  }

  const run = serially(async () => {
    results.textContent = "Making gamed responses and scoring them…";
    wordOrder.checked = !draft.rubric.word_order?.off;
    markPinned();
    complain("");
    try {
      let answer = null;
      while (!answer) answer = await ask(url, draft, {});
      results.innerHTML = answer.html;
    } catch (error) {
      results.replaceChildren();
      complain(`The stress test could not be run. ${error.message}`);
    }
    markPinned();
  });

  function open() {
    dialog.showModal();
    run();
  }

  byId("stress-open").addEventListener("click", open);
  pinAll.addEventListener("click", () => pin(examples()));
  results.addEventListener(
    "click",
    ({ target }) => target.matches("article button") && pin([target.closest("article")]),
  );
  wordOrder.addEventListener("change", () => {
    draft.restructure(() => {
      if (wordOrder.checked) delete draft.rubric.word_order;
      else draft.rubric.word_order = { off: true };
    });
    run();
  });
  if (location.hash === "#stress") {
    history.replaceState(null, "", location.pathname);
    open();
  }
}
