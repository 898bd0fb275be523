// Inputs and buttons that edit a draft. Each id starts with the path of the part that it edits.
import { element } from "../dom.js";

export class Fields {
  constructor(draft) {
    this.draft = draft;
  }

  text(path, owner, key, label, properties = {}) {
    const id = `${path}:${key}`;
    const oninput = (event) => this.draft.type(id, () => (owner[key] = event.target.value));
    return element("input", { id, value: owner[key] ?? "", maxLength: 200, "aria-label": label, oninput, ...properties });
  }

  /** A number that is empty or out of range is marked, and the last good one stays in force. */
  number(path, owner, key, label, { fallback, ...limits }) {
    const id = `${path}:${key}`;
    const oninput = ({ target }) => {
      const isValid = target.checkValidity();
      target.setAttribute("aria-invalid", !isValid);
      if (isValid) this.draft.type(id, () => (owner[key] = target.valueAsNumber));
    };
    return element("input", { id, type: "number", required: true, value: owner[key] ?? fallback, "aria-label": label, oninput, ...limits });
  }

  /** `options` are pairs of value and label. */
  choice(id, label, options, chosen, change) {
    const onchange = (event) => this.draft.restructure(() => change(event.target.value), id);
    const children = options.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
    return element("select", { id, "aria-label": label, onchange }, children);
  }

  tick(path, owner, key, label) {
    const id = `${path}:${key}`;
    const onchange = (event) => this.draft.type(id, () => (owner[key] = event.target.checked));
    return element("label", {}, element("input", { id, type: "checkbox", checked: Boolean(owner[key]), onchange }), ` ${label}`);
  }

  add(listPath, list, label, make, focus = "") {
    const onclick = () => this.draft.restructure(() => list.push(make()), `${listPath}.${list.length}${focus}`);
    return element("button", { id: `${listPath}:add`, className: "link", onclick }, `+ ${label}`);
  }

  remove(listPath, list, index, label) {
    const onclick = () => this.draft.restructure(() => list.splice(index, 1), `${listPath}:add`);
    return element("button", { className: "link remove", title: label, "aria-label": label, onclick }, "×");
  }
}
