// The raters' board. The server chooses each screen, and sends it as HTML that it escaped.
import { byId } from "../dom.js";
import { showPieces } from "../guide-pieces.js";
import * as cards from "./cards.js";
import {
  ASK_AGAIN_AFTER,
  complain,
  keepLease,
  keyOf,
  post,
  rememberUseOfKeys,
  showItem,
  takeFirstItem,
} from "./turns.js";

/** Cards are made wider as their texts grow, up to one in a row. */
const WIDTHS = [[110, "290px"], [350, "420px"], [Infinity, "100%"]];
/** A second Enter that comes this soon after a screen appears is a slip: nobody has read it. */
const LEAST_READING_TIME = 700;
const MOVES = { arrowleft: -1, arrowright: 1 };
let current = { screen: null, undoable: null, item: takeFirstItem() };
let shownAt = 0;
let isBusy = false;
let askingAgain;

function send(action, fields) {
  return post(byId("board").dataset.url, { action, item: current.item ?? "", screen: current.screen ?? "", ...fields });
}

function show(reply) {
  const isNew = reply.screen !== current.screen || reply.html !== current.html;
  current = reply;
  showItem(reply);
  byId("said").textContent = reply.said ?? "";
  byId("left").textContent = reply.screen && reply.left ? `${reply.left.toLocaleString("en")} more after these` : "";
  byId("controls").disabled = byId("confirm").disabled = !reply.screen;
  if (isNew) {
    byId("task").innerHTML = reply.html;
    const texts = [...document.querySelectorAll(".card-text > .response")];
    const length = texts.reduce((sum, text) => sum + text.textContent.length, 0) / (texts.length || 1);
    byId("task").style.setProperty("--card-width", WIDTHS.find(([longest]) => length <= longest)[1]);
    showPieces(texts[0]?.lang ?? "");
    scrollTo(0, 0);
    cards.takeCards(reply.screen, reply.marks, reply.feedback);
    byId("shown")?.focus();
    shownAt = performance.now();
  }
  if (byId("shown")?.matches("[data-asks-again]")) askingAgain = setTimeout(() => act("next"), ASK_AGAIN_AFTER);
}

/** What is pressed during a request is dropped: it was meant for the old screen. */
async function act(action, fields) {
  if (isBusy) return;
  clearTimeout(askingAgain);
  byId("task").ariaBusy = isBusy = true;
  try {
    const reply = await send(action, fields);
    if (action !== "next" || !current.warning) complain(reply.problem ?? reply.warning);
    if (!reply.problem) {
      show(
        action === "next" ? { ...current, marks: undefined, feedback: undefined, parts: undefined, ...reply } : reply,
      );
    }
  } catch (error) {
    complain(`${error.message} Try again: nothing is ever recorded twice.`);
    if (!current.screen && error.mayPass) askingAgain = setTimeout(() => act("next"), ASK_AGAIN_AFTER);
  } finally {
    byId("task").ariaBusy = isBusy = false;
    byId("undo").disabled = !current.undoable && !cards.hasChanges();
  }
}

function confirm() {
  if (isBusy || !current.screen || cards.goToUnfinished()) return;
  if (!cards.hasChanges() && performance.now() - shownAt < LEAST_READING_TIME) return;
  const marks = cards.marksByPlace();
  const places = Object.keys(marks);
  const feedback = places.map((place) => JSON.stringify(cards.feedbackAt(place)));
  act("confirm", { places, marks: Object.values(marks), feedback });
}

function undo() {
  if (isBusy) return;
  if (cards.hasChanges()) cards.undoChange();
  else if (current.undoable) act("undo", { screen: current.undoable });
}

/** Gives what the key does on the board, if anything. */
function actionOf(event) {
  const key = keyOf(event);
  if (key === "u") return undo;
  if (event.key === "?") return () => (byId("keys").open = !byId("keys").open);
  if (!current.screen) return null;
  if (key === "enter") return event.target.matches("a, button, summary") ? null : confirm;
  if (key in MOVES) return () => cards.move(MOVES[key]);
  if (/^\d$/.test(key)) return () => cards.type(key);
  if (/^[.,-]$/.test(event.key)) return () => cards.type(event.key.replace(",", "."));
  const control = document.querySelector(`[aria-keyshortcuts="Shift+${CSS.escape(key)}"]`);
  if (event.shiftKey) return control && (() => control.click());
  return cards.cardNamed(key) && (() => cards.turnOver(cards.cardNamed(key)));
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !byId("use-keys").checked) return;
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not score responses that nobody has read.
  if (!isBusy && (!event.repeat || keyOf(event) in MOVES)) action();
});
byId("board").addEventListener("click", ({ target }) => {
  const card = target.closest(".board-card");
  const button = target.closest("button");
  if (isBusy) return;
  if (card && button) cards.turnOver(card);
  else if (card) cards.outline(card);
  else if (button?.dataset.mark) cards.give(button.dataset.mark);
  else if (button?.id === "feedback") cards.giveFeedback(current.choices);
  else if (button?.matches("[data-unskip]")) act("unskip");
});
byId("confirm").addEventListener("click", confirm);
byId("undo").addEventListener("click", undo);
for (const sign of ["scroll", "resize"]) addEventListener(sign, cards.noteSeen, { passive: true });

rememberUseOfKeys();
keepLease(send, () => current.screen);
act("next");
