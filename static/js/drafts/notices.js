// A passing message, with a way to take back what it reports.
import { element } from "../dom.js";

const SHOWN_FOR = 10_000;
const notice = document.getElementById("said");
let timer;

function clear() {
  notice.replaceChildren();
}

/** The message goes when `until` next changes, because its undo would then take back something else. */
export function say(text, { undo, until } = {}) {
  const onclick = () => {
    clear();
    undo();
  };
  const message = element(
    "div",
    { className: "row" },
    element("span", {}, text),
    undo && element("button", { className: "link", onclick }, "Take it back"),
  );
  notice.replaceChildren(message);
  until?.addEventListener("change", () => message.remove(), { once: true });
  clearTimeout(timer);
  timer = setTimeout(() => notice.matches(":hover, :focus-within") || clear(), SHOWN_FOR);
}
