// Draws a draft as a form: traits, their evidence, its groups, and their rules.
import { element } from "../dom.js";
import { newEvidence, newRule } from "./draft.js";
import { Fields } from "./fields.js";
import { ruleForm } from "./rules.js";

const TRAIT_COLOURS = 6;
const MESSAGE = { maxLength: 2000 };
const row = (...children) => element("div", { className: "row" }, ...children);
const problem = (path) => element("p", { className: "problem", "data-problem": path });

function groupForm(fields, listPath, groups, index) {
  const path = `${listPath}.${index}`;
  const group = groups[index];
  return element(
    "div",
    { className: "group stack", role: "group", "aria-label": `Group ${index + 1}` },
    row(element("span", {}, element("b", {}, `Group ${index + 1}`), ": any of these"), fields.remove(listPath, groups, index, "Remove this group")),
    group.map((_, at) => ruleForm(fields, path, group, at)),
    row(fields.add(path, group, "or another rule", newRule, ":rule")),
  );
}

function quorum(fields, path, evidence) {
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
  return element(
    "div",
    { className: `evidence stack${isNegative ? " negative" : ""}`, role: "group", "aria-label": `${isNegative ? "Negative evidence" : "Evidence"} ${index + 1}` },
    row(
      element("span", { className: "word" }, isNegative ? "Unless it has" : index ? "Or if it has" : "Earned if it has"),
      quorum(fields, path, evidence),
      fields.text(path, evidence, "name", "Name of the evidence", { placeholder: "Name this evidence" }),
      fields.remove(listPath, list, index, "Remove this evidence"),
    ),
    problem(path),
    evidence.equations.map((_, at) => groupForm(fields, groups, evidence.equations, at)),
    element("div", { className: "additions" }, fields.add(groups, evidence.equations, "and another group", () => [newRule()], ".0:rule")),
    isNegative && fields.text(path, evidence, "feedback", "Feedback when this is found", { ...MESSAGE, placeholder: "Feedback to a student who does this" }),
  );
}

function traitForm(fields, traits, index) {
  const path = `traits.${index}`;
  const trait = traits[index];
  const side = (key) => trait[key].map((_, at) => evidenceForm(fields, `${path}.${key}`, trait[key], at, key === "negative_evidence"));
  const addEvidence = (key, label) => fields.add(`${path}.${key}`, trait[key], label, newEvidence, ".equations.0.0:rule");
  return element(
    "div",
    { className: `card stack trait trait-${index % TRAIT_COLOURS}`, role: "group", "aria-label": `Trait ${index + 1}` },
    row(
      fields.text(path, trait, "name", "Name of the trait", { placeholder: "Name this trait" }),
      fields.number(path, trait, "points", "Points", { fallback: 1, min: 1, max: 100 }),
      "point(s)",
      fields.remove("traits", traits, index, "Remove this trait"),
    ),
    problem(path),
    side("positive_evidence"),
    side("negative_evidence"),
    element("div", { className: "additions" }, addEvidence("positive_evidence", "or other evidence"), addEvidence("negative_evidence", "unless (negative evidence)")),
    element(
      "details",
      { open: Boolean(trait.feedback || trait.feedback_if_earned) },
      element("summary", {}, "Feedback to students"),
      element(
        "div",
        { className: "stack tight" },
        element("label", {}, "If missed", fields.text(path, trait, "feedback", "Feedback if missed", MESSAGE)),
        element("label", {}, "If earned", fields.text(path, trait, "feedback_if_earned", "Feedback if earned", MESSAGE)),
      ),
    ),
  );
}

function newTrait(traits) {
  let number = traits.length + 1;
  while (traits.some((trait) => trait.name === `Trait ${number}`)) number += 1;
  return { name: `Trait ${number}`, positive_evidence: [newEvidence()], negative_evidence: [] };
}

export function rubricForm(draft) {
  const fields = new Fields(draft);
  const { rubric } = draft;
  const add = fields.add("traits", rubric.traits, "Add a trait", () => newTrait(rubric.traits), ":name");
  add.className = "";
  const start = fields.number("rubric", rubric, "min_score", "Score with no trait earned", { fallback: 0, min: -100, max: 100 });
  return [
    ...rubric.traits.map((_, index) => traitForm(fields, rubric.traits, index)),
    element("div", { className: "row spread" }, add, element("label", { className: "row base-score" }, "Score with no trait earned", start)),
  ];
}
