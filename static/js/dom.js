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

/** Changes the page, and gives the focus back to the element that now has the same id, or else to `fallback`. */
export function keepingFocus(change, fallback = () => null) {
  const focused = document.activeElement;
  change();
  if (!focused.isConnected) (byId(focused.id) ?? fallback(focused.id))?.focus({ preventScroll: true });
}
