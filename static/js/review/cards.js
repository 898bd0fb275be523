// The cards of the board's screen: their marks, which one is outlined, and which have been in view.
import { byId } from "../dom.js";
import { chooseFeedback, inOneLine, NO_FEEDBACK } from "./feedback.js";

const STORE = "board-marks";
const SLACK = 2;
let scale = [];
let cards = [];
let screen = null;
let current = null;
/** What has been typed so far of the outlined card's score, on a scale whose scores take several keys. */
let typed = "";
let feedback = {};
/** Each change as a card, with its mark and its feedback before it. */
let changes = [];
/** For each card that has not been wholly in view, how many pixels from its top have. */
let unseen = new Map();

const scoresOf = (card) => card.dataset.scores.split(" ").filter(Boolean);
const proposalOf = (card) => scoresOf(card)[0] ?? "";
const firstUnmarked = () => cards.find(({ dataset }) => !dataset.given);
export const cardNamed = (key) => cards.find(({ dataset }) => dataset.key === key);
export const hasChanges = () => changes.length > 0;

/** Takes the cards that are on the page. `marks` and `givenFeedback` are by place, and by default those from before a reload. */
export function takeCards(id, marks, givenFeedback) {
  const stored = JSON.parse(sessionStorage.getItem(STORE) ?? "{}");
  const given = marks ?? (stored.screen === id ? stored.marks : {});
  feedback = givenFeedback ?? (stored.screen === id && stored.feedback || {});
  screen = id;
  scale = [...document.querySelectorAll(".score-button")].map(({ dataset }) => dataset.mark);
  cards = [...document.querySelectorAll(".board-card")];
  changes = [];
  unseen = new Map(cards.map((card) => [card, 0]));
  for (const card of cards) draw(card, given[card.dataset.place] ?? proposalOf(card));
  byId("target").textContent = "Score";
  if (cards.length) outline(firstUnmarked() ?? cards[0], { scroll: false });
  store();
  noteSeen();
}

export function marksByPlace() {
  return Object.fromEntries(cards.map(({ dataset }) => [dataset.place, dataset.given]));
}

export const feedbackAt = (place) => feedback[place] ?? NO_FEEDBACK;

/** Lets the rater choose the outlined card's feedback. */
export function giveFeedback(url) {
  const card = current;
  const { place, key } = card.dataset;
  const take = (given) => {
    if (inOneLine(given) !== inOneLine(feedbackAt(place))) change(card, card.dataset.given, given);
    outline(card);
  };
  const about = `Card ${key.toUpperCase()}: ${card.querySelector(".response").textContent}`;
  chooseFeedback({ url, given: feedbackAt(place), about, take });
}

function store() {
  if (screen) sessionStorage.setItem(STORE, JSON.stringify({ screen, marks: marksByPlace(), feedback }));
}

function draw(card, mark) {
  const label = document.querySelector(`#controls [data-label][data-mark="${CSS.escape(mark)}"]`)?.dataset.label;
  const tone = mark === scale[0] ? "red" : mark === scale.at(-1) ? "green" : scale.includes(mark) ? "yellow" : "";
  const button = card.querySelector(".card-mark");
  card.dataset.given = mark;
  card.querySelector(".card-feedback").textContent = inOneLine(feedbackAt(card.dataset.place));
  card.classList.toggle("changed", Boolean(proposalOf(card)) && mark !== proposalOf(card));
  button.className = `card-mark ${tone}`;
  button.querySelector("b").textContent = label ?? (mark || "?");
}

function change(card, mark, given = feedbackAt(card.dataset.place)) {
  changes.push([card, card.dataset.given, feedbackAt(card.dataset.place)]);
  feedback[card.dataset.place] = given;
  draw(card, mark);
  byId("changed").textContent = `Card ${card.querySelector(".card-mark").textContent}`;
  store();
  showProgress();
}

export function undoChange() {
  const [card, mark, given] = changes.pop();
  feedback[card.dataset.place] = given;
  draw(card, mark);
  outline(card);
  store();
  showProgress();
}

export function outline(card, { scroll = true } = {}) {
  current?.classList.remove("current");
  current = card;
  typed = "";
  card.classList.add("current");
  card.focus({ preventScroll: true });
  if (scroll) card.scrollIntoView({ block: "nearest" });
  byId("target").textContent = `Score of card ${card.dataset.key.toUpperCase()}`;
  noteSeen();
}

export function move(step) {
  outline(cards[Math.min(Math.max(cards.indexOf(current) + step, 0), cards.length - 1)]);
}

/** Gives the card its next likeliest score. One with no proposal is only outlined. */
export function turnOver(card) {
  const scores = scoresOf(card);
  outline(card);
  if (scores.length) change(card, scores[(scores.indexOf(card.dataset.given) + 1) % scores.length]);
}

/** Marks the outlined card. If it had no mark, the outline goes on to the next that has none. */
export function give(mark) {
  const wasUnmarked = !current.dataset.given;
  change(current, mark);
  outline((wasUnmarked && firstUnmarked()) || current);
}

/** Takes one key of a score. Where a score may be "1.5" or "10", the outline stays, since more may follow. */
export function type(key) {
  if (scale.every((score) => score.length === 1)) return scale.includes(key) && give(key);
  const spellings = [typed + key, `0${key}`, key];
  typed = spellings.find((start) => scale.some((score) => score.startsWith(start))) ?? "";
  if (scale.includes(typed)) change(current, typed);
  showProgress();
}

export function noteSeen() {
  for (const [card, seen] of unseen) {
    const { top, bottom } = card.getBoundingClientRect();
    if (top + seen < -SLACK) continue;
    if (bottom <= innerHeight + SLACK) unseen.delete(card);
    else unseen.set(card, Math.max(seen, innerHeight - top));
  }
  showProgress();
}

function showProgress() {
  const unfinished = firstUnmarked() ? "Next to score" : typed ? "End the score" : unseen.size && "Show more";
  byId("confirm-label").textContent = unfinished || "Confirm all";
  if (hasChanges()) byId("undo").disabled = false;
}

/** Goes to what keeps the screen from being confirmed, and gives whether there was any. */
export function goToUnfinished() {
  noteSeen();
  // In the queue, Enter ends a typed score. Here that habit must not confirm the whole screen.
  const unmarked = firstUnmarked() ?? (typed ? current : null);
  const [[card, seen] = []] = unseen;
  if (unmarked) outline(unmarked);
  else if (card) {
    const { top, height } = card.getBoundingClientRect();
    scrollBy(0, top + (height > innerHeight - 60 ? seen : 0) - 30);
    outline(card, { scroll: false });
  }
  return Boolean(unmarked ?? card);
}
