export const byId = (id) => document.getElementById(id);

/** Makes an element. Children that are strings become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** Runs a change to the page, and gives the focus back to the element that now has the same id. */
export function keepingFocus(change) {
  const focused = document.activeElement?.id;
  change();
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}
