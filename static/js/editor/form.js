// Draws a draft as a form: traits, their evidence, its groups, and their rules.
import { element } from "../dom.js";
import { partForm, remark, word } from "./fields.js";
import { levelsForm, startLevels } from "./levels.js";
import { freeName, newEvidence, newId, newRule } from "./parts.js";
import { ruleForm } from "./rules.js";

const TRAIT_COLOURS = 6;
const MESSAGE = { maxLength: 2000 };
const feedbackShown = new Set();
const additions = (...children) => element("div", { className: "additions" }, ...children);

function groupForm(fields, listPath, evidence, index) {
  const path = `${listPath}.${index}`;
  const group = evidence.equations[index];
  return partForm(
    "group",
    path,
    `Group ${index + 1}`,
    fields.line(path, word(index && !evidence.at_least ? "and any of" : "any of"), remark()),
    group.map((_, at) => ruleForm(fields, path, group, at)),
    additions(
      fields.add(path, group, "or another rule", () => newRule(group.at(-1))),
      fields.suggestions(path, "Suggest"),
    ),
  );
}

function evidenceForm(fields, listPath, list, index, isNegative) {
  const path = `${listPath}.${index}`;
  const evidence = list[index];
  const groups = `${path}.equations`;
  return partForm(
    `evidence${isNegative ? " negative" : ""}`,
    path,
    `${isNegative ? "Negative evidence" : "Evidence"} ${index + 1}`,
    fields.line(
      path,
      word(isNegative ? "Unless it has" : index ? "Or if it has" : "If it has"),
      fields.needed(path, evidence, evidence.equations.length, "Groups needed"),
      fields.text(`${path}:name`, evidence, "name", "Name of the evidence", {
        className: "name",
        placeholder: "Name this evidence",
      }),
    ),
    remark(),
    evidence.equations.map((_, at) => groupForm(fields, groups, evidence, at)),
    additions(
      fields.add(groups, evidence.equations, "and another group", () => [newRule(evidence.equations.flat().at(-1))]),
    ),
    isNegative &&
      fields.text(`${path}:feedback`, evidence, "feedback", "Feedback when this is found", {
        ...MESSAGE,
        placeholder: "Feedback to a student who does this",
      }),
  );
}

function feedbackForm(fields, path, trait) {
  const field = (key, label) =>
    element("label", {}, `If ${label}`, fields.text(`${path}:${key}`, trait, key, `Feedback if ${label}`, MESSAGE));
  const ontoggle = ({ target }) => feedbackShown[target.open ? "add" : "delete"](trait.id);
  const written = [trait.feedback, trait.feedback_if_earned].filter(Boolean).length;
  return element(
    "details",
    { open: feedbackShown.has(trait.id), ontoggle },
    element("summary", {}, `Feedback to students${written ? ` (${written})` : ""}`),
    element("div", { className: "stack tight" }, field("feedback", "missed"), field("feedback_if_earned", "earned")),
  );
}

function traitForm(fields, traits, index) {
  const path = `traits.${index}`;
  const trait = traits[index];
  const side = (key) =>
    trait[key].map((_, at) => evidenceForm(fields, `${path}.${key}`, trait[key], at, key === "negative_evidence"));
  const addEvidence = (key, label) =>
    fields.add(
      `${path}.${key}`,
      trait[key],
      label,
      () => newEvidence(newRule(trait.positive_evidence[0]?.equations[0]?.[0])),
    );
  return partForm(
    `card trait trait-${index % TRAIT_COLOURS}`,
    path,
    `Trait ${index + 1}`,
    fields.line(
      path,
      fields.text(`${path}:name`, trait, "name", "Name of the trait", {
        className: "name",
        placeholder: "Name this trait",
      }),
      !fields.draft.rubric.levels.length && [fields.points(`${path}:points`, trait, "points", "Points", 1), "pt"],
    ),
    remark(),
    side("positive_evidence"),
    side("negative_evidence"),
    additions(
      addEvidence("positive_evidence", "or other evidence"),
      addEvidence("negative_evidence", "unless (negative evidence)"),
    ),
    feedbackForm(fields, path, trait),
  );
}

export function rubricForm(fields) {
  const { rubric } = fields.draft;
  const { traits } = rubric;
  const newTrait = () => ({
    id: newId(),
    name: freeName(traits, "Trait", traits.length + 1),
    positive_evidence: [newEvidence()],
    negative_evidence: [],
  });
  const buttons = [
    fields.add("traits", traits, "Add a trait", newTrait, "name"),
    fields.suggestions("", "Suggest rules"),
  ];
  for (const button of buttons) button.className = "";
  const lowest = rubric.levels.length ? "Score if no level holds" : "Score with no trait earned";
  const start = fields.number("rubric:min_score", rubric, "min_score", lowest, {
    fallback: 0,
    min: -100,
    max: 100,
  });
  return [
    ...traits.map((_, index) => traitForm(fields, traits, index)),
    element(
      "div",
      { className: "row spread" },
      element("div", { className: "row" }, buttons),
      element("label", { className: "row base-score" }, lowest, start),
    ),
    rubric.levels.length ? levelsForm(fields) : startLevels(fields),
  ];
}
