// The small controls that the form is made of. Each has an id, so that it keeps the focus when drawn again.
import { element } from "../dom.js";

export const button = (id, text, onclick, more = {}) => element("button", { id, onclick, ...more }, text);
export const link = (id, text, onclick, label = text) =>
  button(id, text, onclick, { className: "link", "aria-label": label });
export const row = (...children) => element("div", { className: "row wrapping" }, ...children);
export const help = (text) => element("p", { className: "help" }, text);
export const card = (title, beside, ...children) =>
  element("section", { className: "card stack tight" }, row(element("h2", {}, title), beside), ...children);

export function checkbox(id, text, checked, onchange, label = "") {
  const box = element("input", {
    id,
    type: "checkbox",
    checked: Boolean(checked),
    onchange: () => onchange(box.checked),
  });
  if (label) box.ariaLabel = label;
  return element("label", {}, box, " ", text);
}

/** `options` are pairs of a value and its text. A value that is not among them is kept as one more. */
export function select(id, label, options, value, onchange) {
  const all = options.some(([option]) => option === value) ? options : [...options, [value, String(value)]];
  const list = element(
    "select",
    { id, "aria-label": label },
    all.map(([option, text]) => element("option", { selected: option === value }, text)),
  );
  list.onchange = () => onchange(all[list.selectedIndex][0]);
  return list;
}

export const scoreSelect = (id, label, scores, value, onchange) =>
  select(id, label, scores.map((score) => [score, String(score)]), value, onchange);

/** Empty is null. What is out of range is not passed on, and says so. */
export function toleranceField(id, label, value, placeholder, oninput) {
  const field = element("input", {
    id,
    type: "number",
    min: 0,
    max: 1,
    step: "any",
    value: value ?? "",
    placeholder,
    "aria-label": label,
  });
  const problem = element("span", { className: "problem", hidden: true }, "It must lie between 0 and 1.");
  field.oninput = () => {
    problem.hidden = field.validity.valid;
    field.ariaInvalid = String(!field.validity.valid);
    if (field.validity.valid) oninput(field.value === "" ? null : field.valueAsNumber);
  };
  return [field, problem];
}

export const withOrWithout = (list, value, isIn) =>
  [...list.filter((item) => item !== value), ...(isIn ? [value] : [])].sort();
