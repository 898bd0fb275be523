// What the queue and the board share: posting an act, saying what went wrong, and keeping the lease.
import { byId } from "../dom.js";
import { request } from "../http.js";

const RENEW_EVERY = 60_000;
export const ASK_AGAIN_AFTER = 1500;

/** A field whose value is a list is sent once for each element. */
export function post(url, fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    for (const one of [value].flat()) form.append(name, one);
  }
  return request(url, "POST", form);
}

/** The item that the address asks to begin with, if any. A reload must not go back to it. */
export function takeFirstItem() {
  const address = new URL(location);
  const item = address.searchParams.get("item") ?? "";
  address.searchParams.delete("item");
  history.replaceState(null, "", address);
  return /^\d{1,9}$/.test(item) ? Number(item) : null;
}

/** Puts in the heading, the scale and the guide, which a reply brings when its work is in another item. */
export function showItem({ parts = {}, item }) {
  for (const [id, html] of Object.entries(parts)) byId(id).innerHTML = html;
  if (!item) document.querySelector(".question-heading")?.remove();
  for (const link of document.querySelectorAll("a[data-keeps-item]")) link.search = item ? `item=${item}` : "";
}

export function complain(text) {
  byId("problem").textContent = text ?? "";
  byId("problem").hidden = !text;
}

/** The lease lasts while the rater is at the page, and not while it is merely left open. */
export function keepLease(send, hasLease) {
  let isActive = false;
  for (const sign of ["keydown", "pointermove", "scroll"]) {
    addEventListener(sign, () => (isActive = true), { passive: true });
  }
  setInterval(() => {
    if (isActive && hasLease()) send("renew").catch((error) => complain(error.message));
    isActive = false;
  }, RENEW_EVERY);
  for (const link of document.querySelectorAll("a[data-leaves]")) {
    link.addEventListener("click", async (event) => {
      event.preventDefault();
      // If this fails, the lease runs out by itself.
      await send("release").catch(() => {});
      location.assign(link.href);
    });
  }
}

/** Ties the box that turns single keys off to a setting that both pages share. */
export function rememberUseOfKeys() {
  const box = byId("use-keys");
  box.checked = localStorage.getItem("review-keys") !== "off";
  box.addEventListener("change", () => localStorage.setItem("review-keys", box.checked ? "on" : "off"));
}

/** The digit row counts too where it needs Shift, as on French keyboards, and letters where they are not Latin. */
export function keyOf({ key, code }) {
  if (/^[\w?]$/.test(key) && key !== "_") return key.toLowerCase();
  return code.match(/^(?:Digit|Key)(.)$/)?.[1].toLowerCase() ?? key.toLowerCase();
}
