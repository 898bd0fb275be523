// The raters' queue. The server chooses each task, and sends it as HTML that it escaped.
import { byId } from "../dom.js";
import { showPieces } from "../guide-pieces.js";
import { choices, restore, showChoices, toggle } from "./choices.js";
import { chooseFeedback, inOneLine, NO_FEEDBACK } from "./feedback.js";
import { listenForKeys } from "./keys.js";
import { ASK_AGAIN_AFTER, complain, keepLease, post, showItem, takeFirstItem } from "./turns.js";

const { url, adjudicating } = byId("queue").dataset;
let current = { task: null, undoable: null, item: takeFirstItem() };
let isBusy = false;
/** The last act, which gives whether it was done. */
let lastAct = Promise.resolve(true);
/** A reply was lost, so the server may be a step ahead of the page. */
let isBehind = false;
let askingAgain;
let feedback = NO_FEEDBACK;

function takeFeedback(given) {
  feedback = given;
  byId("feedback-given").textContent = inOneLine(given);
}

function send(action, fields = {}) {
  const where = { item: current.item ?? "", task: current.task ?? "" };
  return post(url, { action, ...where, adjudicating: adjudicating !== undefined, ...fields });
}

function show(reply, action) {
  const isNew = reply.task !== current.task || reply.html !== current.html;
  // A split or a merge brings a new task for the same cluster, to which the feedback still applies.
  if (reply.task !== current.task && action !== "rearrange") takeFeedback(reply.feedback ?? NO_FEEDBACK);
  current = reply;
  showItem(reply);
  if (isNew) {
    byId("task").innerHTML = reply.html;
    toggle("kind");
    showPieces(byId("shown-text")?.firstElementChild.lang ?? "");
    byId("shown").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  if (reply.said || reply.warning) byId("said").textContent = reply.said;
  byId("left").textContent = workLeft(reply);
  for (const id of ["controls", "skip", "flag"]) byId(id).disabled = !reply.task;
  if ("asksAgain" in byId("shown").dataset) askingAgain = setTimeout(() => act("next"), ASK_AGAIN_AFTER);
}

function workLeft({ left, singles }) {
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  if (left === null) return "";
  if (adjudicating !== undefined) return `${left.toLocaleString("en")} left to adjudicate`;
  if (singles) return `No yellow clusters left, and about ${counted(singles, "single response")} to score`;
  return `${counted(left, "yellow cluster")} left`;
}

/** Gives whether it was done. What is pressed during a request is dropped: it was meant for the old task. */
function act(action, fields) {
  if (isBusy) return Promise.resolve(false);
  lastAct = perform(action, fields);
  return lastAct;
}

async function perform(action, fields) {
  clearTimeout(askingAgain);
  byId("task").ariaBusy = isBusy = true;
  if (action !== "next") byId("undo").disabled = false;
  try {
    const reply = await send(action, fields);
    complain(reply.problem ?? reply.warning);
    if (!reply.problem) show(reply, action);
    if (!reply.problem) isBehind = false;
    return !reply.problem;
  } catch (error) {
    isBehind = true;
    complain(`${error.message} Try again: nothing is ever recorded twice.`);
    if (!current.task && error.mayPass) askingAgain = setTimeout(() => act("next"), ASK_AGAIN_AFTER);
    return false;
  } finally {
    byId("task").ariaBusy = isBusy = false;
    byId("undo").disabled = !current.undoable && !isBehind;
  }
}

/** For an act after which the rater keeps the cluster, and so the ticks that it did not use. */
async function actAndStay(action, fields) {
  const chosen = choices();
  if (await act(action, fields)) restore(chosen);
}

/** Unlike other keys, it waits for a save: it is meant for that very step. So it is dropped if the save fails. */
async function undo() {
  while (isBusy) {
    if (!(await lastAct) || current.warning) return;
  }
  if (isBehind && !(await act("next"))) return;
  if (current.undoable) await act("undo", { task: current.undoable });
}

function score(humanScore) {
  const fields = { ...choices(), human_score: humanScore, feedback: JSON.stringify(feedback) };
  return fields.variant ? actAndStay("alone", fields) : act("score", fields);
}

byId("queue").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { humanScore, kind, alone, rearrange, unskip } = button?.dataset ?? {};
  if (humanScore) score(humanScore);
  if (kind) toggle("kind", button);
  if (alone) toggle("alone", button);
  if (rearrange) actAndStay("rearrange", { [rearrange]: choices()[rearrange] });
  if (unskip !== undefined) act("unskip");
});
byId("task").addEventListener("change", showChoices);
byId("feedback").addEventListener("click", () => {
  const about = byId("shown-text").textContent;
  if (!isBusy) chooseFeedback({ url: current.choices, given: feedback, about, take: takeFeedback });
});
byId("skip").addEventListener("click", () => act("skip"));
byId("undo").addEventListener("click", undo);
byId("flag").addEventListener("click", () => isBusy || byId("flag-dialog").showModal());
byId("flag-cancel").addEventListener("click", () => byId("flag-dialog").close());
byId("flag-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("flag-dialog").close();
  if (await act("flag", { note: byId("flag-note").value })) event.target.reset();
});
byId("scale").addEventListener("submit", (event) => {
  event.preventDefault();
  score(byId("typed-score").value);
  event.target.reset();
});

keepLease(send, () => current.task);
listenForKeys();
act("next");
