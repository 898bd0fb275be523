// The scoring rules. A rule is its formula; the tick-boxes show it whenever it has their shape.
import { byId, element } from "../dom.js";
import { button, card, checkbox, help, link, row, scoreSelect, withOrWithout } from "./controls.js";

/** Gives { groups, barred }, or null: one piece of each group, and nothing barred. 0 is all outside the maximum. */
function shapeOf(formula) {
  const shape = { groups: [], barred: [] };
  const parts = formula.toLowerCase().replaceAll(/\s/g, "").split("and").filter(Boolean);
  for (const part of parts) {
    const barred = part.match(/^notmismatch(?:\((\d+)\))?$/);
    const isGroup = /^\(match\(\d+\)(ormatch\(\d+\))*\)$|^match\(\d+\)$/.test(
      parts.length === 1 && part[0] !== "(" ? `(${part})` : part,
    );
    if (barred) shape.barred.push(Number(barred[1] ?? 0));
    else if (isGroup) shape.groups.push(part.match(/\d+/g).map(Number));
    else return null;
  }
  return shape;
}

function formulaOf({ groups, barred }) {
  const anyOf = (group) => group.map((number) => `match(${number})`).join(" OR ");
  const needs = groups.filter((group) => group.length).map((
    group,
  ) => (group.length > 1 ? `(${anyOf(group)})` : anyOf(group)));
  return [...needs, ...barred.map((number) => (number ? `NOT mismatch(${number})` : "NOT mismatch"))].join(" AND ");
}

export function rulesCard(draft, { scale }) {
  const { rules } = draft.rubric;
  const add = () => {
    const score = scale.slice(1).findLast((candidate) => !rules.some((rule) => rule.score === candidate)) ??
      scale.at(-1);
    draft.edit(() => rules.push({ score, when: "match(1) AND NOT mismatch" }));
    byId(`rule-${rules.length - 1}-score`).focus();
  };
  const lowest = help(
    `A response gets the highest score whose rule it meets. If it meets none, it gets ${draft.rubric.min_score}.`,
  );
  return card(
    "Rules",
    button("add-rule", "Add a rule", add),
    lowest,
    rules.map((rule, at) => ruleForm(draft, rule, at, scale)),
  );
}

function ruleForm(draft, rule, at, scale) {
  const id = `rule-${at}`;
  const name = `rule ${at + 1}`;
  const boxes = element("div", { className: "stack tight" }, tickBoxes(draft, rule, id, name));
  const formula = element("input", {
    id: `${id}-formula`,
    type: "text",
    value: rule.when,
    maxLength: 500,
    spellcheck: false,
    autocomplete: "off",
    "aria-label": `Formula of ${name}`,
  });
  formula.oninput = () => {
    draft.edit(() => (rule.when = formula.value), formula.id);
    boxes.replaceChildren(...tickBoxes(draft, rule, id, name));
  };
  const score = scoreSelect(
    `${id}-score`,
    `Score of ${name}`,
    scale.slice(1),
    rule.score,
    (value) => draft.edit(() => (rule.score = value)),
  );
  const remove = link(`${id}-remove`, "Remove", () => draft.edit(({ rules }) => rules.splice(at, 1)), `Remove ${name}`);
  const heading = row(
    element("b", { className: "lead" }, `Rule ${at + 1}`),
    "Score",
    score,
    "when the highlight has",
    remove,
  );
  const written = row(element("span", { className: "lead" }, "As a formula"), formula);
  return element(
    "div",
    { className: "scoring-rule stack" },
    heading,
    boxes,
    written,
    element("p", { id: `${id}-problem`, className: "problem" }),
  );
}

function tickBoxes(draft, rule, id, name) {
  const shape = shapeOf(rule.when);
  if (!shape) {
    return [
      help(
        "Tick-boxes cannot show this formula. It may use match(1), mismatch, mismatch(1), AND, OR, NOT and brackets.",
      ),
    ];
  }
  const numbers = (kind, named) => {
    const most = Math.max(0, ...Object.values(draft.rubric.languages).map((settings) => settings[kind].length));
    return [...new Set([...Array.from({ length: most }, (_, index) => index + 1), ...named])].filter(Boolean);
  };
  const change = (apply) => (isTicked) =>
    draft.edit(() => {
      apply(isTicked);
      rule.when = formulaOf(shape);
    });
  const pieces = numbers("minimum", shape.groups.flat());
  if (shape.groups.length < pieces.length) shape.groups.push([]);
  const groups = shape.groups.map((group, index) => {
    const tick = (number) => change((isTicked) => (shape.groups[index] = withOrWithout(group, number, isTicked)));
    const boxes = pieces.map((number) =>
      checkbox(
        `${id}-${index}-${number}`,
        `piece ${number}`,
        group.includes(number),
        tick(number),
        `piece ${number} in line ${index + 1} of ${name}`,
      )
    );
    return row(element("span", { className: "lead" }, index ? "and one of" : "One of"), boxes);
  });
  const bars = [0, ...numbers("forbidden", shape.barred)].map((number) => {
    const text = number ? `in forbidden ${number}` : "outside the maximum";
    const tick = change((isTicked) => (shape.barred = withOrWithout(shape.barred, number, isTicked)));
    return checkbox(`${id}-bar-${number}`, text, shape.barred.includes(number), tick, `nothing ${text} in ${name}`);
  });
  return [...groups, row(element("span", { className: "lead" }, "and nothing"), bars)];
}
