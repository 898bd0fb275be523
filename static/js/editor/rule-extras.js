// What few rules need, and so is folded away: a part of the response, a form of the answer, and placeholders.
import { byId, element } from "../dom.js";
import { allParts } from "./parts.js";

const NUMBERS = ["value", "equivalent"];
/** `kinds` are the kinds of rule that can ask for it. A rounding is a key of its own, with a count from `least` up. */
const FORMS = {
  lowest_terms: { label: "in lowest terms", kinds: NUMBERS },
  mixed_number: { label: "as a mixed number", kinds: NUMBERS },
  simplest_mixed_number: { label: "as a mixed number in lowest terms", kinds: NUMBERS },
  decimal_places: { label: "to so many decimal places", kinds: ["value"], least: 0 },
  significant_figures: { label: "to so many significant figures", kinds: ["value"], least: 1 },
  factored: { label: "fully factored", kinds: ["equivalent"] },
  expanded: { label: "expanded", kinds: ["equivalent"] },
};
const ROUNDINGS = ["decimal_places", "significant_figures"];
const FIRST_ROUNDING = 2;

export const extrasShown = new WeakSet();
let lastTypedIn = null;
document.addEventListener("focusin", ({ target }) => target.matches(".rule > .line input") && (lastTypedIn = target));

const formOf = (rule) => ROUNDINGS.find((key) => Number.isInteger(rule[key])) ?? rule.form ?? "";

/** A Math rule asks for one way of writing already. So `withKind` gives it the kind that can have the form. */
function formFields(fields, path, rule, kind, withKind) {
  const chosen = formOf(rule);
  const isNumber = NUMBERS.includes(kind);
  const offered = Object.entries(FORMS).filter(([form, { kinds }]) =>
    !isNumber || kinds.includes(kind) || form === chosen
  );
  const options = [["", isNumber ? "in any form" : "as typed"], ...offered.map(([form, { label }]) => [form, label])];
  const change = (form) => {
    const changed = isNumber ? rule : withKind(FORMS[form].kinds[0]);
    for (const key of ["form", ...ROUNDINGS]) delete changed[key];
    if (ROUNDINGS.includes(form)) changed[form] = FIRST_ROUNDING;
    else if (form) changed.form = form;
  };
  return [
    element(
      "label",
      { "data-option": "form" },
      "written",
      fields.choice(`${path}:form`, "Form of the answer", options, chosen, change),
    ),
    ROUNDINGS.includes(chosen) &&
    fields.number(`${path}:${chosen}`, rule, chosen, `How many ${chosen.replace("_", " ")}`, {
      min: FORMS[chosen].least,
      max: 12,
    }),
  ];
}

/** Puts a placeholder into the rule's text, in the field that last had the focus. */
function placeholderMenu(fields, path, rule) {
  const used = allParts(fields.draft.rubric).map(([, { part }]) => part?.trim().toLowerCase()).filter(Boolean);
  const parts = [...new Set(["a", ...used])].filter((part) => part !== rule.part).sort();
  const options = [
    ["", "Insert…"],
    ...parts.map((part) => [`part ${part}`, `the student’s answer to part ${part}`]),
    ...fields.item.columns.map((column) => [column, `the column “${column}”`]),
  ];
  const onchange = ({ target }) => {
    const input = lastTypedIn?.isConnected && lastTypedIn.id.startsWith(`${path}:rule`)
      ? lastTypedIn
      : byId(`${path}:rule`);
    const [start, end] = input === lastTypedIn
      ? [input.selectionStart, input.selectionEnd]
      : [input.value.length, input.value.length];
    input.setRangeText(`[[${target.value}]]`, start, end, "end");
    input.focus();
    input.dispatchEvent(new Event("input", { bubbles: true }));
    target.value = "";
  };
  return options.length > 1 &&
    fields.select(`${path}:insert`, "Insert a column or an earlier answer", options, "", onchange);
}

/** The link that unfolds them, or null if they show. */
export function extrasLink(fields, path, rule) {
  if (rule.part || rule.true_steps || formOf(rule)) extrasShown.add(rule);
  const unfold = () => {
    extrasShown.add(rule);
    fields.draft.redraw(rule, "part");
  };
  const title = "Look in one part of the response, ask for a form of the answer, or use a column";
  return extrasShown.has(rule) ? null : fields.link(`${path}:more`, "more", unfold, { title });
}

export function extrasForm(fields, path, rule, kind, withKind) {
  if (!extrasShown.has(rule)) return null;
  const part = fields.text(`${path}:part`, rule, "part", "Part of the response", { maxLength: 20, placeholder: "any" });
  return element(
    "div",
    { className: "notes extras" },
    element("label", { title: "It looks only in this part of the response, such as a or 2" }, "in part", part),
    formFields(fields, path, rule, kind, withKind),
    fields.tick(`${path}:true_steps`, rule, "true_steps", "every step true", {
      title: "Every step that the student wrote, in its part if it has one, must be true",
      "data-option": "true_steps",
    }),
    kind !== "min_words" && placeholderMenu(fields, path, rule),
  );
}
