// The plain form of each kind of rule.
import { element } from "../dom.js";
import { say } from "../drafts/notices.js";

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
  convert: { label: "or other units", kinds: ["value"], title: "The same quantity in another unit counts too" },
  exact: { label: "exact spelling", kinds: ["phrase"], title: "No misspelling is forgiven" },
  negated: { label: "denied", kinds: DENIABLE, title: "It is met only where the student denies it, as in “not 48”" },
  final: { label: "final answer", kinds: [...DENIABLE, "regex"], title: "It must be the student’s final answer" },
};
const WRITTEN = { maxLength: 500, spellcheck: false, autocapitalize: "off", dir: "auto" };
/** The kinds that are made of several parts. */
const JOINED = {
  near: { link: "then", most: 10, within: 5, blank: () => "" },
  together: { link: "with", most: 5, within: 6, blank: () => [""] },
};

/** Rules whose kind was chosen: in the menu, or earlier, since it is not the one that their text would give. */
const decided = new WeakSet();
/** Rules whose text has been typed in on this page. No other rule's kind is ever changed for the author. */
const typed = new WeakSet();
/** The text and options that a rule had under its earlier kinds, for when it is given one of them again. */
const setAside = new WeakMap();

const kindOf = (rule) => Object.keys(KINDS).find((kind) => kind in rule);
const partsOf = (rule) => rule.together?.map((term) => term[0]) ?? [rule[kindOf(rule)]].flat();
const textOf = (rule) => "min_words" in rule ? undefined : partsOf(rule).filter(Boolean).join(" ");
const optionsOf = (kind) => Object.keys(OPTIONS).filter((key) => OPTIONS[key].kinds.includes(kind));

/** The same text under another kind, with every option that the kind has. */
function converted(from, kind) {
  const earlier = setAside.get(from) ?? {};
  const present = Object.fromEntries(optionsOf(kindOf(from)).map((key) => [key, from[key]]));
  const kept = { ...earlier, ...present, text: textOf(from) ?? earlier.text ?? "" };
  const [first, ...rest] = kept.text.split(" ");
  const near = [first, rest.join(" ")];
  const changed = { [kind]: { min_words: 10, near, together: near.map((part) => [part]) }[kind] ?? kept.text };
  for (const key of optionsOf(kind)) if (kept[key] !== undefined) changed[key] = kept[key];
  decided.add(changed);
  setAside.set(changed, kept);
  return changed;
}

/** Gives a rule another kind, and tells the author of any option that this kind does not have. */
function changeKind(draft, group, index, kind, control = "") {
  const from = group[index];
  draft.restructure(() => (group[index] = converted(from, kind)), control);
  const lost = optionsOf(kindOf(from)).filter((key) => from[key] && !(key in group[index]));
  if (!lost.length) return;
  const labels = lost.map((key) => `“${OPTIONS[key].label}”`).join(" or ");
  say(`The kind “${KINDS[kind].label}” has no ${labels}, so that no longer applies.`, {
    undo: () => draft.undo(),
    until: draft,
  });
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

/** A term's wordings as one text, with semicolons between them. */
function termField(terms, at) {
  return {
    get text() {
      return terms[at].join("; ");
    },
    set text(typedText) {
      terms[at] = typedText.split(";").map((wording) => wording.trim());
    },
  };
}

function mainFields(fields, path, rule) {
  const kind = kindOf(rule);
  const id = `${path}:rule`;
  if (kind === "min_words") {
    return ["at least", fields.number(id, rule, kind, "Least number of words", { min: 1, max: 10000 }), "words"];
  }
  if (kind === "together") {
    return rule.together.flatMap((_, at) => [
      at > 0 && "with",
      fields.text(at ? `${id}-${at}` : id, termField(rule.together, at), "text", `Term ${at + 1}`, {
        ...WRITTEN,
        placeholder: at ? "water" : "amount; how much",
        title: "Put a semicolon between wordings that mean the same",
      }),
    ]);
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
  const { link, most, within, blank } = JOINED[kindOf(rule)];
  const button = (name, label, change) =>
    element(
      "button",
      { id: `${path}:${name}`, className: "link", onclick: () => fields.draft.restructure(change) },
      label,
    );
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
    parts.length < most && button("longer", `+ ${link}`, () => void parts.push(blank())),
    parts.length > 2 && button("shorter", `− ${link}`, () => void parts.pop()),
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
    label.hidden = !applies && !rule[key];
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
      element("span", { className: "options" }, options(fields, path, rule)),
    ),
  );
  showOptions(form, rule);
  form.addEventListener("input", () => showOptions(form, rule));
  form.querySelector(".line input").addEventListener("input", () => typed.add(rule));
  form.querySelector("input")?.setAttribute("aria-describedby", `${path}:echo`);
  return form;
}
