// The plain form of each kind of rule.
import { element } from "../dom.js";

const KINDS = {
  math: { label: "Math", hint: "2*16" },
  value: { label: "Value", hint: "1/2, in any form" },
  equivalent: { label: "Equal to", hint: "2(x+3)" },
  phrase: { label: "Phrase", hint: "common denominator" },
  near: { label: "Near" },
  regex: { label: "Regex", hint: "added (them|both)" },
  min_words: { label: "Length" },
};

const kindOf = (rule) => Object.keys(KINDS).find((kind) => kind in rule);

/** The same text under another kind. */
function converted(rule, kind) {
  const own = rule[kindOf(rule)];
  const text = Array.isArray(own) ? own.filter(Boolean).join(" ") : typeof own === "string" ? own : "";
  if (kind === "min_words") return { min_words: 10 };
  return { [kind]: kind === "near" ? [text, ""] : text, final: Boolean(rule.final) };
}

function inputs(fields, path, rule) {
  const kind = kindOf(rule);
  const main = `${path}:rule`;
  const written = { maxLength: 500, spellcheck: false, autocapitalize: "off", dir: "auto" };
  if (kind === "min_words") {
    return ["at least", fields.number(main, rule, kind, "Least number of words", { min: 1 }), "words"];
  }
  if (kind === "near") {
    const parts = rule.near.map((_, at) =>
      fields.text(main, rule.near, at, `Word or math ${at + 1}`, { ...written, placeholder: at ? "bottom" : "same" }),
    );
    const within = fields.number(path, rule, "within", "Most words between", { fallback: 5, min: 0, max: 1000 });
    return [...parts.flatMap((part, at) => (at ? ["then", part] : [part])), "within", within];
  }
  const text = fields.text(main, rule, kind, `${KINDS[kind].label} rule`, { ...written, placeholder: KINDS[kind].hint });
  if (kind !== "value") return [text];
  return [
    text,
    "±",
    fields.number(path, rule, "tolerance", "Tolerance", { fallback: 0, min: 0, step: "any" }),
    fields.text(path, rule, "unit", "Unit", { className: "unit", placeholder: "unit" }),
  ];
}

export function ruleForm(fields, groupPath, group, index) {
  const rule = group[index];
  const path = `${groupPath}.${index}`;
  const kinds = Object.entries(KINDS).map(([kind, { label }]) => [kind, label]);
  return element(
    "div",
    { className: "rule", "data-rule": path },
    element(
      "div",
      { className: "row" },
      fields.choice(`${path}:kind`, "Kind of rule", kinds, kindOf(rule), (kind) => (group[index] = converted(rule, kind))),
      inputs(fields, path, rule),
      fields.remove(groupPath, group, index, "Remove this rule"),
    ),
    element(
      "div",
      { className: "notes" },
      element("span", { className: "echo" }),
      element("button", { id: `${path}:count`, className: "link count", hidden: true }),
      !("min_words" in rule) && fields.tick(path, rule, "final", "final answer"),
    ),
  );
}
