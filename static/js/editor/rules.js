// The plain form of each kind of rule.
import { element } from "../dom.js";
import { say } from "../drafts/notices.js";
import { extrasForm, extrasLink, extrasShown } from "./rule-extras.js";

const KINDS = {
  math: { label: "Math", hint: "Type math or words" },
  phrase: { label: "Phrase", hint: "common denominator" },
  value: { label: "Value", hint: "1/2, in any form" },
  equivalent: { label: "Equal to", hint: "2(x+3)" },
  near: { label: "Near" },
  together: { label: "Together" },
  min_words: { label: "Length" },
  regex: { label: "Regex", hint: "added (them|both)" },
};
const DENIABLE = ["math", "phrase", "value", "equivalent", "near", "together"];
/** What a rule may have beside its text. Those with a `title` are ticked, in this order. */
const OPTIONS = {
  tolerance: { label: "±", kinds: ["value"] },
  unit: { label: "unit", kinds: ["value"] },
  within: { label: "within", kinds: ["near", "together"] },
  part: { label: "in part", kinds: Object.keys(KINDS) },
  form: { label: "form", kinds: ["value", "equivalent"] },
  decimal_places: { label: "decimal places", kinds: ["value"] },
  significant_figures: { label: "significant figures", kinds: ["value"] },
  true_steps: { label: "every step true", kinds: ["math", "value", "equivalent"] },
  convert: { label: "or other units", kinds: ["value"], title: "The same quantity in another unit counts too" },
  exact: { label: "exact spelling", kinds: ["phrase"], title: "No misspelling is forgiven" },
  negated: { label: "denied", kinds: DENIABLE, title: "It is met only where the student denies it, as in “not 48”" },
  final: { label: "final answer", kinds: [...DENIABLE, "regex"], title: "It must be the student’s final answer" },
};
const WRITTEN = { maxLength: 500, spellcheck: false, autocapitalize: "off", dir: "auto" };
/** The kinds that are made of several parts. */
const JOINED = {
  near: { link: "then", most: 10, within: 5, asPart: (term) => term[0] },
  together: { link: "with", most: 5, within: 6, asPart: (term) => term },
};
const MOST_WORDINGS = 20;

/** Rules whose kind was chosen: in the menu, or earlier, since it is not the one that their text would give. */
const decided = new WeakSet();
/** Rules whose text has been typed in on this page. No other rule's kind is ever changed for the author. */
const typed = new WeakSet();
/** The text and options that a rule had under its earlier kinds, for when it is given one of them again. */
const setAside = new WeakMap();

const kindOf = (rule) => Object.keys(KINDS).find((kind) => kind in rule);
const textOf = (terms) => terms.map((term) => term[0]).filter(Boolean).join(" ");
export const ruleText = (rule) => ("min_words" in rule ? "" : [rule[kindOf(rule)]].flat().join(" … "));
const optionsOf = (kind) => Object.keys(OPTIONS).filter((key) => OPTIONS[key].kinds.includes(kind));

/** A rule's text as terms, each a list of wordings. What is unchanged since `earlier` has its other wordings again. */
function termsOf(rule, earlier = [[""], [""]]) {
  if (rule.together) return rule.together;
  if (rule.near) return rule.near.map((part) => earlier.find((term) => term[0] === part) ?? [part]);
  const text = rule[kindOf(rule)];
  if ("min_words" in rule || text === textOf(earlier)) return earlier;
  const [first, ...rest] = text.split(" ");
  return [[first], [rest.join(" ")]];
}

/** The same text under another kind, with every option that the kind has. */
function converted(from, kind) {
  const earlier = setAside.get(from) ?? {};
  const present = Object.fromEntries(optionsOf(kindOf(from)).map((key) => [key, from[key]]));
  const terms = termsOf(from, earlier.terms);
  const kept = { ...earlier, ...present, terms };
  const joined = JOINED[kind];
  const parts = joined && structuredClone(terms).slice(0, joined.most).map(joined.asPart);
  const changed = { [kind]: kind === "min_words" ? 10 : parts ?? textOf(terms) };
  for (const key of optionsOf(kind)) if (kept[key] !== undefined) changed[key] = kept[key];
  decided.add(changed);
  if (extrasShown.has(from)) extrasShown.add(changed);
  setAside.set(changed, kept);
  return changed;
}

/** Gives a rule another kind, and tells the author of what this kind has no place for. */
function changeKind(draft, group, index, kind, control = "") {
  const from = group[index];
  draft.restructure(() => (group[index] = converted(from, kind)), control);
  const lost = optionsOf(kindOf(from)).filter((key) =>
    (from[key] || key === "decimal_places" && from[key] === 0) && !(key in group[index])
  );
  const lacks = [
    ...lost.map((key) => `“${OPTIONS[key].label}”`),
    from.together?.some((term) => term.length > 1) && "second wording of a term",
    from.near?.length > JOINED[kind]?.most && `term after the first ${JOINED[kind].most}`,
  ].filter(Boolean);
  if (!lacks.length) return;
  say(`The kind “${KINDS[kind].label}” has no ${lacks.join(" or ")}, so that no longer applies.`, {
    undo: () => draft.undo(),
    until: draft,
  });
}

/** Makes a rule math or a phrase, whichever its text is, without disturbing the typing. True if it changed. */
export function followText(form, rule, kind) {
  const oldKind = kindOf(rule);
  if (!kind || kind === oldKind) return false;
  if (!typed.has(rule) || rule.true_steps) decided.add(rule);
  if (decided.has(rule)) return false;
  rule[kind] = rule[oldKind];
  delete rule[oldKind];
  form.querySelector("select").value = kind;
  form.querySelector("input").ariaLabel = `${KINDS[kind].label} rule`;
  showOptions(form, rule);
  return true;
}

export function makePhrase(draft, group, index) {
  changeKind(draft, group, index, "phrase");
}

const EITHER = /\s+or\s+/i;

export const listsAlternatives = (rule) => EITHER.test(rule.math ?? "");

export function splitAlternatives(draft, group, index) {
  const rules = group[index].math.split(EITHER).map((math) => ({ ...group[index], math }));
  for (const rule of rules) typed.add(rule);
  draft.restructure(() => (group.splice(index, 1, ...rules), rules.at(-1)));
}

/** A term's wordings in one field. If there are too many, it is marked, and the last good ones stay in force. */
function termField(fields, id, terms, at) {
  const problem = element("span", { className: "problem", role: "status" });
  const oninput = ({ target }) => {
    const wordings = target.value.split(";").map((wording) => wording.trim()).filter(Boolean);
    const isTooMany = wordings.length > MOST_WORDINGS;
    problem.textContent = isTooMany ? `Not saved: a term can have at most ${MOST_WORDINGS} wordings.` : "";
    if (!isTooMany) fields.draft.type(id, () => (terms[at] = wordings.length ? wordings : [""]));
  };
  const input = fields.text(id, terms, at, `Term ${at + 1}`, {
    ...WRITTEN,
    value: terms[at].join("; "),
    placeholder: at ? "water" : "amount; how much",
    oninput,
  });
  return element("span", { className: "term" }, at > 0 && "with", input, problem);
}

function mainFields(fields, path, rule) {
  const kind = kindOf(rule);
  const id = `${path}:rule`;
  if (kind === "min_words") {
    return ["at least", fields.number(id, rule, kind, "Least number of words", { min: 1, max: 10000 }), "words"];
  }
  if (kind === "together") {
    return rule.together.map((_, at) => termField(fields, at ? `${id}-${at}` : id, rule.together, at));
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

function joinedOptions(fields, path, rule) {
  const parts = rule[kindOf(rule)];
  const { link, most, within, asPart } = JOINED[kindOf(rule)];
  /** The focus goes to the field that is then the last. */
  const button = (name, label, change, last) => {
    const onclick = () => fields.draft.restructure(() => (change(), rule), `rule-${last}`);
    return fields.link(`${path}:${name}`, label, onclick);
  };
  return [
    element(
      "label",
      {},
      "within",
      fields.number(`${path}:within`, rule, "within", "Within this many words", {
        fallback: within,
        min: 0,
        max: 1000,
      }),
      "words",
    ),
    parts.length < most && button("longer", `+ ${link}`, () => parts.push(asPart([""])), parts.length),
    parts.length > 2 && button("shorter", `− ${link}`, () => parts.pop(), parts.length - 2),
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
    ...(kindOf(rule) in JOINED ? joinedOptions(fields, path, rule) : []),
    ...Object.entries(OPTIONS).filter(([, { title }]) => title).map(([key, { label, title }]) =>
      fields.tick(`${path}:${key}`, rule, key, label, { title, "data-option": key })
    ),
  ];
}

/** Shows the ticks that a rule can have as it is now, and any that it has though it cannot. */
function showOptions(form, rule) {
  for (const label of form.querySelectorAll("[data-option]")) {
    const key = label.dataset.option;
    const applies = optionsOf(kindOf(rule)).includes(key) && (key !== "convert" || rule.unit);
    const changesKind = key === "form" && "math" in rule;
    label.hidden = !applies && !changesKind && !rule[key];
  }
}

export function ruleForm(fields, groupPath, group, index) {
  const rule = group[index];
  const path = `${groupPath}.${index}`;
  const kinds = Object.entries(KINDS).map(([kind, { label }]) => [kind, label]);
  const onchange = ({ target }) => changeKind(fields.draft, group, index, target.value, "kind");
  const kind = fields.select(`${path}:kind`, "Kind of rule", kinds, kindOf(rule), onchange);
  const form = element(
    "div",
    { className: "rule", "data-part": path },
    fields.line(path, kind, ...mainFields(fields, path, rule)),
    element(
      "div",
      { className: "notes" },
      element("span", { id: `${path}:echo`, className: "echo" }),
      element("span", { className: "options" }, options(fields, path, rule), extrasLink(fields, path, rule)),
    ),
    extrasForm(fields, path, rule, kindOf(rule), (kind) => (group[index] = converted(rule, kind))),
  );
  showOptions(form, rule);
  form.addEventListener("input", () => showOptions(form, rule));
  form.querySelector(".line input").addEventListener("input", () => typed.add(rule));
  form.querySelector("input")?.setAttribute("aria-describedby", `${path}:echo`);
  return form;
}
