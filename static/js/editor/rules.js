// The plain form of each kind of rule.
import { element } from "../dom.js";

const KINDS = {
  math: { label: "Math", hint: "Type math or words" },
  phrase: { label: "Phrase", hint: "common denominator" },
  value: { label: "Value", hint: "1/2, in any form" },
  equivalent: { label: "Equal to", hint: "2(x+3)" },
  near: { label: "Near" },
  min_words: { label: "Length" },
  regex: { label: "Regex", hint: "added (them|both)" },
};
const WRITTEN = { maxLength: 500, spellcheck: false, autocapitalize: "off", dir: "auto" };
const MOST_NEAR_PARTS = 10;

/** Rules whose kind was chosen: in the menu, or earlier, since it is not the one that their text would give. */
const decided = new WeakSet();
/** Rules whose text has been typed in on this page. No other rule's kind is ever changed for the author. */
const typed = new WeakSet();
/** A length has no text, so the text of the rule that it was waits here. */
const setAside = new WeakMap();

const kindOf = (rule) => Object.keys(KINDS).find((kind) => kind in rule);

/** The same text under another kind. */
function converted(from, kind) {
  const rule = setAside.get(from) ?? from;
  const content = rule[kindOf(rule)];
  const text = Array.isArray(content) ? content.filter(Boolean).join(" ") : typeof content === "string" ? content : "";
  const [first, ...rest] = text.split(" ");
  const changed = kind === "min_words"
    ? { min_words: 10 }
    : { [kind]: kind === "near" ? [first, rest.join(" ")] : text, final: Boolean(rule.final) };
  decided.add(changed);
  if (kind === "min_words") setAside.set(changed, rule);
  return changed;
}

/** Makes a rule math or a phrase, whichever its text is, without disturbing the typing. True if it changed. */
export function followText(form, rule, kind) {
  const oldKind = kindOf(rule);
  if (!kind || kind === oldKind) return false;
  if (!typed.has(rule)) decided.add(rule);
  if (decided.has(rule)) return false;
  rule[kind] = rule[oldKind];
  delete rule[oldKind];
  form.querySelector("select").value = kind;
  form.querySelector("input").ariaLabel = `${KINDS[kind].label} rule`;
  return true;
}

export function makePhrase(draft, group, index) {
  draft.restructure(() => (group[index] = converted(group[index], "phrase")));
}

const EITHER = /\s+or\s+/i;

export const listsAlternatives = (rule) => EITHER.test(rule.math ?? "");

export function splitAlternatives(draft, group, index) {
  const rules = group[index].math.split(EITHER).map((math) => ({ ...group[index], math }));
  for (const rule of rules) typed.add(rule);
  draft.restructure(() => (group.splice(index, 1, ...rules), rules.at(-1)));
}

function mainFields(fields, path, rule) {
  const kind = kindOf(rule);
  const id = `${path}:rule`;
  if (kind === "min_words") {
    return ["at least", fields.number(id, rule, kind, "Least number of words", { min: 1, max: 10000 }), "words"];
  }
  if (kind !== "near") {
    return [
      fields.text(id, rule, () => kindOf(rule), `${KINDS[kind].label} rule`, {
        ...WRITTEN,
        placeholder: KINDS[kind].hint,
      }),
    ];
  }
  return rule.near.flatMap((_, at) => [
    at > 0 && "then",
    fields.text(at ? `${id}-${at}` : id, rule.near, at, `Word or math ${at + 1}`, {
      ...WRITTEN,
      placeholder: at ? "bottom" : "same",
    }),
  ]);
}

function nearOptions(fields, path, { near }) {
  const button = (name, label, change) =>
    element(
      "button",
      { id: `${path}:${name}`, className: "link", onclick: () => fields.draft.restructure(change) },
      label,
    );
  return [
    near.length < MOST_NEAR_PARTS && button("longer", "+ then", () => void near.push("")),
    near.length > 2 && button("shorter", "− then", () => void near.pop()),
  ];
}

function options(fields, path, rule) {
  const labelled = (...children) => element("label", {}, ...children);
  return [
    "value" in rule &&
    labelled(
      "±",
      fields.number(`${path}:tolerance`, rule, "tolerance", "Tolerance", { fallback: 0, min: 0, step: "any" }),
    ),
    "value" in rule && labelled("unit", fields.text(`${path}:unit`, rule, "unit", "Unit", { placeholder: "any" })),
    "near" in rule &&
    labelled(
      "within",
      fields.number(`${path}:within`, rule, "within", "Within this many words", { fallback: 5, min: 0, max: 1000 }),
      "words",
    ),
    ...("near" in rule ? nearOptions(fields, path, rule) : []),
    !("min_words" in rule) && fields.tick(`${path}:final`, rule, "final", "final answer"),
  ];
}

export function ruleForm(fields, groupPath, group, index) {
  const rule = group[index];
  const path = `${groupPath}.${index}`;
  const kinds = Object.entries(KINDS).map(([kind, { label }]) => [kind, label]);
  const kind = fields.choice(
    `${path}:kind`,
    "Kind of rule",
    kinds,
    kindOf(rule),
    (chosen) => (group[index] = converted(rule, chosen)),
  );
  const form = element(
    "div",
    { className: "rule", "data-part": path },
    fields.line(path, kind, ...mainFields(fields, path, rule)),
    element(
      "div",
      { className: "notes" },
      element("span", { id: `${path}:echo`, className: "echo" }),
      options(fields, path, rule),
    ),
  );
  form.querySelector(".line input").addEventListener("input", () => typed.add(rule));
  form.querySelector("input")?.setAttribute("aria-describedby", `${path}:echo`);
  return form;
}
