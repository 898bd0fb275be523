// For a human score that looks wrong: correct it, or send the response to the raters.
import { byId } from "../dom.js";
import { request } from "../http.js";
import { say } from "../drafts/notices.js";

const dialog = byId("rescore-dialog");
const note = byId("rescore-note");
const trouble = byId("rescore-trouble");
const withdraw = byId("rescore-withdraw");

/** Gives the function that opens the dialog on a response. `changed` is called after each change. */
export function humanScoreDialog({ correctionUrl, referralUrl }, changed) {
  let opened;
  const urlOf = (pattern) => pattern.replace("/0/", `/${opened.response}/`);

  async function takeBack(url) {
    await request(url, "DELETE").then(() => say("It is taken back."), (error) => say(error.message));
    changed();
  }

  async function act({ name, value }) {
    const url = urlOf(name === "human_score" ? correctionUrl : referralUrl);
    if (name === "withdraw") return takeBack(url);
    if (name === "human_score" && value === opened.human) return say(`Its human score is ${value} already.`);
    await request(url, "POST", name === "human_score" ? { score: value } : { note: note.value });
    say(
      `Response ${opened.key} ${
        name === "human_score" ? `now has the human score ${value}` : "is sent to the raters"
      }.`,
      { undo: () => takeBack(url) },
    );
    changed();
  }

  for (const form of dialog.querySelectorAll("form:not([method])")) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      act(event.submitter).then(() => dialog.close(), (error) => (trouble.textContent = error.message));
    });
  }

  dialog.addEventListener("keydown", ({ key, target }) => {
    if (target !== note) [...dialog.querySelectorAll(".score-button")].find((button) => button.value === key)?.click();
  });

  return (article) => {
    opened = { ...article.dataset };
    dialog.querySelector(".quoted").replaceChildren(article.querySelector(".response").cloneNode(true));
    for (const button of dialog.querySelectorAll(".score-button")) {
      button.classList.toggle("current", button.value === opened.human);
    }
    note.value = trouble.textContent = "";
    withdraw.hidden = !("sent" in opened);
    dialog.showModal();
  };
}
