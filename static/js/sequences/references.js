// Right answers: the author's reference answers, and those that are taken from the data on publishing.
import { byId, element } from "../dom.js";
import { say } from "../drafts/notices.js";
import { button, card, checkbox, help, link, row, scoreSelect, select } from "./controls.js";
import { parsed } from "./spans.js";

export function referencesCard(draft, state) {
  const { rubric } = draft;
  const add = () => {
    draft.edit(() =>
      rubric.references.unshift({ response: "", score: state.scale.at(-1), language: "", spans: [], seen: 0 })
    );
    byId("reference-0").focus();
  };
  const rows = rubric.references.map((reference, at) => !reference.seen && referenceRow(draft, reference, at, state));
  const source = (field) => (value) =>
    draft.edit(() => {
      rubric[field] = value;
      rubric.references = rubric.references.filter((reference) => !reference.seen);
    });
  const columns = [["", "none"], ...state.earlierColumns.map((name) => [name, name])];
  const earlier = select(
    "earlier-column",
    "Column of earlier automatic scores",
    columns,
    rubric.earlier_column,
    source("earlier_column"),
  );
  const lead = rubric.kind === "highlight"
    ? "These count as well as the highlights that your rules accept."
    : "A response that equals a reference answer gets its score.";
  return card(
    "Right answers",
    button("add-reference", "Add a reference answer", add),
    help(
      `${lead} Give an answer the score ${rubric.min_score} to mark it as wrong: ` +
        "a response that is closest to it is then never rescued.",
    ),
    rows,
    checkbox(
      "use-human-scores",
      "Also accept the development responses to which people gave credit",
      rubric.use_human_scores,
      source("use_human_scores"),
    ),
    (columns.length > 1 || rubric.earlier_column) &&
      row("Also accept those with credit in this column of earlier automatic scores:", earlier),
    element("p", { id: "seen", className: "help" }),
  );
}

function referenceRow(draft, reference, at, { scale, languages }) {
  const id = `reference-${at}`;
  const name = `reference answer ${at + 1}`;
  const set = (field) => (value) => draft.edit(() => (reference[field] = value));
  const isMarked = reference.spans.length > 0;
  const text = element("input", {
    id,
    type: "text",
    value: reference.response,
    readOnly: isMarked,
    maxLength: 20000,
    dir: "auto",
    autocomplete: "off",
    "aria-label": `Text of ${name}`,
  });
  text.oninput = () => draft.edit(() => (reference.response = text.value), id);
  const tags = [["", "Any language"], ...languages.map((tag) => [tag, tag])];
  const language = select(`${id}-language`, `Language of ${name}`, tags, reference.language, set("language"));
  language.disabled = isMarked; // Its spans belong to that stimulus.
  return element(
    "div",
    { className: "row" },
    text,
    (languages.length > 1 || reference.language) && language,
    scoreSelect(`${id}-score`, `Score of ${name}`, scale, reference.score, set("score")),
    link(`${id}-remove`, "Remove", () => draft.edit(({ references }) => references.splice(at, 1)), `Remove ${name}`),
  );
}

/** From a response in the list. It replaces what the author said of the same response before. */
export function addReference(draft, { scale }, { text, spans, language, human }, isTrue) {
  const credit = scale.slice(1).includes(Number(human)) && human !== "" ? Number(human) : scale.at(-1);
  const hasLanguage = draft.rubric.symbols !== "actions";
  const reference = {
    response: text,
    score: isTrue ? credit : draft.rubric.min_score,
    language: hasLanguage ? language : "",
    spans: parsed(spans),
    seen: 0,
  };
  const key = (other) => JSON.stringify([other.response, other.language, other.spans]);
  draft.edit((
    rubric,
  ) => (rubric.references = [reference, ...rubric.references.filter((other) => key(other) !== key(reference))]));
  say(`It is now a reference answer with the score ${reference.score}.`, { undo: () => draft.undo(), until: draft });
}
