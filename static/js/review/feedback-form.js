// Feedback on the page of a response or a cluster, where a form sends it with the score.
import { byId } from "../dom.js";
import { chooseFeedback, inOneLine, NO_FEEDBACK } from "./feedback.js";

let given = NO_FEEDBACK;

function take(feedback) {
  given = feedback;
  byId("feedback-field").value = JSON.stringify(given);
  byId("feedback-given").textContent = inOneLine(given) && `To be saved with your score: ${inOneLine(given)}`;
}

byId("feedback").addEventListener("click", () => chooseFeedback({ url: byId("feedback").dataset.url, given, take }));
document.addEventListener("keydown", (event) => {
  const isOff = localStorage.getItem("review-keys") === "off" || event.target.matches("input, textarea, select");
  if (event.key !== "c" || isOff || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  byId("feedback").click();
});
// Some pages show one response after another at one address.
const { response, re_mark: reMark } = byId("feedback").form.elements;
const place = `${location.pathname} ${(response ?? reMark)?.value ?? ""}`;
// A score that is refused comes back to this page, and the feedback must not be lost with it.
byId("feedback").form.addEventListener(
  "submit",
  () => sessionStorage.setItem(place, JSON.stringify(given)),
);
const sent = sessionStorage.getItem(place);
sessionStorage.removeItem(place);
take(sent && document.querySelector(".notice.error[role=alert]:not([hidden])") ? JSON.parse(sent) : given);
