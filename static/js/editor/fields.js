// Inputs and buttons that edit a draft. Each id is the path of the part that it edits, a colon, and its own name.
import { element } from "../dom.js";
import { remove } from "./actions.js";
import { openMenu } from "./menu.js";
import { typeOf } from "./parts.js";

const MOST_POINTS = 100;

export const word = (text) => element("span", { className: "word" }, text);
export const remark = () => element("p", { className: "finding" });
export const partForm = (className, path, label, ...children) =>
  element("div", { className, role: "group", "aria-label": label, "data-part": path }, ...children);

export class Fields {
  /** `suggest` opens suggestions for a path. `item` has the item's `scale`, its `step` and its `columns`. */
  constructor(draft, suggest, item) {
    this.item = item;
    this.draft = draft;
    this.suggest = suggest;
  }

  /** `key` may be a function, for a field whose key changes while it is typed in. */
  text(id, owner, key, label, properties = {}) {
    const keyNow = () => (typeof key === "function" ? key() : key);
    const oninput = (event) => this.draft.type(id, () => (owner[keyNow()] = event.target.value));
    return element("input", {
      id,
      value: owner[keyNow()] ?? "",
      maxLength: 200,
      "aria-label": label,
      autocomplete: "off",
      oninput,
      ...properties,
    });
  }

  /** A number that is empty or out of range is marked, and the last good one stays in force. */
  number(id, owner, key, label, { fallback, accepts = (input) => input.checkValidity(), ...limits }) {
    const oninput = ({ target }) => {
      const isValid = accepts(target);
      target.setAttribute("aria-invalid", !isValid);
      if (isValid) this.draft.type(id, () => (owner[key] = target.valueAsNumber));
    };
    const onblur = ({ target }) => {
      target.value = owner[key] ?? fallback;
      target.removeAttribute("aria-invalid");
    };
    return element("input", {
      id,
      type: "number",
      required: true,
      value: owner[key] ?? fallback,
      "aria-label": label,
      oninput,
      onblur,
      ...limits,
    });
  }

  /** The arrows go by the item's step. A finer score is taken too, and the figures then say that it does not fit. */
  points(id, owner, key, label, fallback) {
    const accepts = ({ valueAsNumber }) =>
      Number.isInteger(valueAsNumber * 4) && Math.abs(valueAsNumber) <= MOST_POINTS;
    const limits = { min: -MOST_POINTS, max: MOST_POINTS, step: this.item.step };
    return this.number(id, owner, key, label, { fallback, accepts, className: "points", ...limits });
  }

  /** `options` are pairs of value and label. */
  choice(id, label, options, chosen, change) {
    const onchange = (event) => this.draft.restructure(() => void change(event.target.value));
    return this.select(id, label, options, chosen, onchange);
  }

  select(id, label, options, chosen, onchange) {
    const children = options.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
    return element("select", { id, "aria-label": label, onchange }, children);
  }

  /** A key that is off is left out, as in a rubric file. */
  tick(id, owner, key, label, properties = {}) {
    const onchange = ({ target }) =>
      this.draft.restructure(() => void (target.checked ? (owner[key] = true) : delete owner[key]));
    return element(
      "label",
      properties,
      element("input", { id, type: "checkbox", checked: Boolean(owner[key]), onchange }),
      ` ${label}`,
    );
  }

  /** Chooses how many of `count` groups or traits are needed. There is no choice to make of just one. */
  needed(path, owner, count, label) {
    const most = Math.max(count - 1, owner.at_least ?? 0);
    if (!most) return null;
    const options = [
      ["", "all of"],
      ...Array.from({ length: most }, (_, at) => [`${at + 1}`, `at least ${at + 1} of`]),
    ];
    const change = (value) => (owner.at_least = value ? Number(value) : null);
    return this.choice(`${path}:at_least`, label, options, `${owner.at_least ?? ""}`, change);
  }

  link(id, label, onclick, properties = {}) {
    return element("button", { id, className: "link", onclick, ...properties }, label);
  }

  add(listPath, list, label, make, control = "") {
    const onclick = () => this.draft.restructure(() => list[list.push(make()) - 1], control);
    return this.link(`${listPath}:add`, `+ ${label}`, onclick);
  }

  suggestions(path, label) {
    return this.link(`${path}:suggest`, label, () => this.suggest(path));
  }

  /** A part's first line: its handle, its own fields, its counts, and a way to remove it. */
  line(path, ...fields) {
    const type = typeOf(path);
    const handle = element(
      "button",
      {
        id: `${path}:menu`,
        className: "link handle",
        draggable: true,
        "aria-haspopup": "menu",
        "aria-label": `Arrange this ${type}`,
        title: "Drag to move, or click for more",
      },
      "⠿",
    );
    handle.onclick = () => openMenu(handle, this.draft, path, this.suggest);
    const label = `Remove this ${type}`;
    return element(
      "div",
      { className: "line" },
      handle,
      element("div", { className: "row" }, ...fields),
      element("div", { className: "tally" }),
      element("button", {
        className: "link remove",
        title: label,
        "aria-label": label,
        onclick: () => remove(this.draft, path),
      }, "×"),
    );
  }
}
