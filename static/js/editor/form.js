// Draws a draft as a form: traits, their evidence, its groups, and their rules.
import { element } from "../dom.js";
import { freeName, newEvidence, newId, newRule } from "./parts.js";
import { ruleForm } from "./rules.js";

const TRAIT_COLOURS = 6;
const MESSAGE = { maxLength: 2000 };
const feedbackShown = new Set();
const word = (text) => element("span", { className: "word" }, text);
const additions = (...children) => element("div", { className: "additions" }, ...children);

const remark = () => element("p", { className: "finding" });
const part = (className, path, label, ...children) =>
  element("div", { className, role: "group", "aria-label": label, "data-part": path }, ...children);

function groupForm(fields, listPath, evidence, index) {
  const path = `${listPath}.${index}`;
  const group = evidence.equations[index];
  return part(
    "group",
    path,
    `Group ${index + 1}`,
    fields.line(path, word(index && !evidence.at_least ? "and any of" : "any of"), remark()),
    group.map((_, at) => ruleForm(fields, path, group, at)),
    additions(fields.add(path, group, "or another rule", newRule), fields.suggestions(path, "Suggest")),
  );
}

function groupsNeeded(fields, path, evidence) {
  const count = Math.max(evidence.equations.length - 1, evidence.at_least ?? 0);
  if (!count) return null;
  const options = [["", "all of"], ...Array.from({ length: count }, (_, at) => [`${at + 1}`, `at least ${at + 1} of`])];
  const change = (value) => (evidence.at_least = value ? Number(value) : null);
  return fields.choice(`${path}:at_least`, "Groups needed", options, `${evidence.at_least ?? ""}`, change);
}

function evidenceForm(fields, listPath, list, index, isNegative) {
  const path = `${listPath}.${index}`;
  const evidence = list[index];
  const groups = `${path}.equations`;
  return part(
    `evidence${isNegative ? " negative" : ""}`,
    path,
    `${isNegative ? "Negative evidence" : "Evidence"} ${index + 1}`,
    fields.line(
      path,
      word(isNegative ? "Unless it has" : index ? "Or if it has" : "If it has"),
      groupsNeeded(fields, path, evidence),
      fields.text(`${path}:name`, evidence, "name", "Name of the evidence", {
        className: "name",
        placeholder: "Name this evidence",
      }),
    ),
    remark(),
    evidence.equations.map((_, at) => groupForm(fields, groups, evidence, at)),
    additions(fields.add(groups, evidence.equations, "and another group", () => [newRule()])),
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
  const addEvidence = (key, label) => fields.add(`${path}.${key}`, trait[key], label, () => newEvidence());
  return part(
    `card trait trait-${index % TRAIT_COLOURS}`,
    path,
    `Trait ${index + 1}`,
    fields.line(
      path,
      fields.text(`${path}:name`, trait, "name", "Name of the trait", {
        className: "name",
        placeholder: "Name this trait",
      }),
      fields.number(`${path}:points`, trait, "points", "Points", { fallback: 1, min: 1, max: 100 }),
      "pt",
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
  const start = fields.number("rubric:min_score", rubric, "min_score", "Score with no trait earned", {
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
      element("label", { className: "row base-score" }, "Score with no trait earned", start),
    ),
  ];
}
