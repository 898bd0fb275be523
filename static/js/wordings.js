// On the page of other wordings, a key presses the button that names it in aria-keyshortcuts.
import { byId } from "./dom.js";

const SETTING = "review-keys";
const useKeys = byId("use-keys");
let isSent = false;

useKeys.checked = localStorage.getItem(SETTING) !== "off";
useKeys.addEventListener("change", () => localStorage.setItem(SETTING, useKeys.checked ? "on" : "off"));
// A second key must not decide on a suggestion that nobody has seen, or cancel the first.
document.addEventListener("submit", () => isSent = true);
globalThis.addEventListener("pageshow", () => isSent = false);

document.addEventListener("keydown", (event) => {
  if (isSent || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !useKeys.checked) return;
  const key = /^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "");
  const buttons = [...document.querySelectorAll("[aria-keyshortcuts]")];
  buttons.find((button) => button.ariaKeyShortcuts === key.toLowerCase())?.click();
});
