// Inputs and buttons that edit a draft. Each id is the path of the part that it edits, a colon, and its own name.
import { element } from "../dom.js";
import { remove } from "./actions.js";
import { openMenu } from "./menu.js";
import { levelOf } from "./parts.js";

export class Fields {
  /** `suggest` opens suggestions for a path. */
  constructor(draft, suggest) {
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
  number(id, owner, key, label, { fallback, ...limits }) {
    const oninput = ({ target }) => {
      const isValid = target.checkValidity();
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

  add(listPath, list, label, make, control = "") {
    const onclick = () => this.draft.restructure(() => list[list.push(make()) - 1], control);
    return element("button", { id: `${listPath}:add`, className: "link", onclick }, `+ ${label}`);
  }

  suggestions(path, label) {
    return element("button", { id: `${path}:suggest`, className: "link", onclick: () => this.suggest(path) }, label);
  }

  /** A part's first line: its handle, its own fields, its counts, and a way to remove it. */
  line(path, ...fields) {
    const level = levelOf(path);
    const handle = element(
      "button",
      {
        id: `${path}:menu`,
        className: "link handle",
        draggable: true,
        "aria-haspopup": "menu",
        "aria-label": `Arrange this ${level}`,
        title: "Drag to move, or click for more",
      },
      "⠿",
    );
    handle.onclick = () => openMenu(handle, this.draft, path, this.suggest);
    const label = `Remove this ${level}`;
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
