// The queue's single keys. Most press the control that names them in aria-keyshortcuts.
import { byId } from "../dom.js";
import { moveFocus, toggle } from "./choices.js";
import { keyOf, rememberUseOfKeys } from "./turns.js";

const OWN_KEYS = {
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
  a: () => document.activeElement.closest("li")?.querySelector("[data-alone]")?.click(),
  escape: () => toggle("alone"),
};

function press(event) {
  const isTyping = event.target.matches('input:not([type="checkbox"]), textarea, dialog *');
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !byId("use-keys").checked) return;
  // A scale that is wide or has half points is typed. A score may begin with a minus or a decimal mark.
  if (byId("typed-score") && /^[\d.,-]$/.test(event.key)) return byId("typed-score").focus();
  const key = keyOf(event);
  const control = [...document.querySelectorAll("[aria-keyshortcuts]")].find((node) => node.ariaKeyShortcuts === key);
  if (!control && !Object.hasOwn(OWN_KEYS, key)) return;
  event.preventDefault();
  // A key that is held down must not score responses that nobody has read.
  if (event.repeat && !"jk".includes(key)) return;
  if (control) control.click();
  else OWN_KEYS[key]();
}

export function listenForKeys() {
  rememberUseOfKeys();
  document.addEventListener("keydown", press);
}
