// The settings of rescue: tolerances, what is compared, and the guards.
import { element } from "../dom.js";
import { card, checkbox, help, row, select, toleranceField, withOrWithout } from "./controls.js";
import { completeLanguageSettings } from "./draft.js";

const GUARDS = {
  number: "A number is changed or cut short",
  negation: "A negation, such as “not”, is left out or added",
  other_word: "A word stands in the place of another",
  elsewhere: "The same words are highlighted at another place",
  whole_passage: "The whole stimulus is highlighted",
  piece: "A piece is missing, or a forbidden region is highlighted",
};
const OF_TEXT = ["number", "negation", "other_word"];
let isMoreOpen = false;

/** The languages that can have a tolerance of their own. */
export function toleranceLanguages({ rubric }, state) {
  return [...new Set([...Object.keys(rubric.languages), ...(rubric.kind === "highlight" ? [] : state.languages)])]
    .sort();
}

/** `tag` is empty for the item's. */
export function setTolerance(rubric, tag, value) {
  (tag ? (rubric.languages[tag] ??= completeLanguageSettings()) : rubric).tolerance = value;
}

export function rescueCard(draft, state) {
  const { rubric } = draft;
  const field = (tag, label, value, placeholder) => {
    const id = `tolerance-${tag}`;
    return toleranceField(
      id,
      label,
      value,
      placeholder,
      (typed) => draft.edit(() => setTolerance(rubric, tag, typed), id),
    );
  };
  const tags = toleranceLanguages(draft, state);
  const byLanguage = tags.filter((tag) => tags.length > 1 || rubric.languages[tag]?.tolerance != null).map((tag) => {
    return element(
      "label",
      { className: "row" },
      tag,
      field(tag, `Tolerance in ${tag}`, rubric.languages[tag]?.tolerance, "same"),
    );
  });
  const toggle = (name, text) =>
    checkbox(name, text, rubric[name], (isTicked) => draft.edit(() => (rubric[name] = isTicked)));
  const guards = (rubric.symbols === "actions" ? [] : state.isHighlighting ? Object.keys(GUARDS) : OF_TEXT).map(
    (name) => {
      return checkbox(
        `guard-${name}`,
        GUARDS[name],
        !rubric.guards_off.includes(name),
        (isOn) => draft.edit(() => (rubric.guards_off = withOrWithout(rubric.guards_off, name, !isOn))),
      );
    },
  );
  const more = element(
    "details",
    { open: isMoreOpen, ontoggle: () => (isMoreOpen = more.open) },
    element("summary", {}, "What is compared"),
    comparing(draft, tags),
  );
  return card(
    "Rescue of near misses",
    null,
    element("label", { className: "row" }, "Tolerance", field("", "Tolerance", rubric.tolerance, "none")),
    help(
      "How much of a response may differ from the closest right answer and still get its score: 0.15 means 15%. " +
        "If you leave it empty, nothing is rescued.",
    ),
    byLanguage.length > 0 && row(byLanguage),
    state.scale.length > 2 &&
      toggle("raise_partial", "Also raise a partial score that is close to a higher one, instead of flagging it"),
    rubric.kind === "reference" && toggle("extra_words", "Accept a reference answer that has other words around it"),
    guards.length > 0 && element("fieldset", {}, element("legend", {}, "Send it to a rater instead when"), guards),
    more,
  );
}

function comparing(draft, tags) {
  const { rubric } = draft;
  const kinds = [
    ["graphemes", "Characters"],
    ["words", "Words"],
    ...(rubric.kind === "highlight" ? [] : [["actions", "Actions"]]),
  ];
  const symbols = select(
    "symbols",
    "What is compared",
    kinds,
    rubric.symbols,
    (value) => draft.edit(() => (rubric.symbols = value)),
  );
  if (rubric.symbols === "actions") {
    return row(symbols, help("Actions are separated by spaces, and are compared exactly as written."));
  }
  const kept = ["case", "spaces", "punctuation"].map((name) => {
    return checkbox(
      `keep-${name}`,
      `with ${name}`,
      rubric.keep.includes(name),
      (isKept) => draft.edit(() => (rubric.keep = withOrWithout(rubric.keep, name, isKept))),
    );
  });
  const negations = tags.map((tag) => {
    const field = element("input", {
      id: `negations-${tag}`,
      type: "text",
      lang: tag,
      dir: "auto",
      maxLength: 200,
      placeholder: "Separated by commas",
    });
    field.value = rubric.languages[tag]?.negations.join(", ") ?? "";
    const words = () => field.value.split(/[,，、،]/).map((word) => word.trim()).filter(Boolean);
    field.oninput = () =>
      draft.edit(() => ((rubric.languages[tag] ??= completeLanguageSettings()).negations = words()), field.id);
    return element("label", { className: "row" }, `More negations in ${tag}`, field);
  });
  return element("div", { className: "stack tight" }, row(symbols, kept), negations);
}
