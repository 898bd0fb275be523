// Pointing at a part outlines its matches, and pointing at a match outlines and names its rules.

const tip = document.getElementById("match-tip");

function showTip(match) {
  tip.hidden = !match;
  if (!match) return;
  // The tip takes the place of the browser's own, which is slow, and which MathML does not have.
  if (match.hasAttribute("title")) match.dataset.tip = match.getAttribute("title");
  match.removeAttribute("title");
  tip.textContent = match.dataset.tip;
  const { left, top } = match.getBoundingClientRect();
  tip.style.left = `${Math.min(left, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${top - tip.offsetHeight - 4}px`;
}

const rulesOf = (match) =>
  match.dataset.rules.split(" ").flatMap((path) => [...document.querySelectorAll(`[data-part="${path}"]`)]);

function outline({ target, buttons }) {
  for (const node of document.querySelectorAll(".outlined")) node.classList.remove("outlined");
  const path = target.closest(".line, .rule")?.closest("[data-part]").dataset.part;
  const match = target.closest("[data-rules]");
  const isWithin = (rule) => rule === path || rule.startsWith(`${path}.`);
  const matches = path
    ? [...document.querySelectorAll("[data-rules]")].filter((node) => node.dataset.rules.split(" ").some(isWithin))
    : [];
  for (const node of match ? rulesOf(match) : matches) node.classList.add("outlined");
  showTip(buttons ? null : match);
}

export function outlineMatches() {
  for (const type of ["mouseover", "focusin"]) document.addEventListener(type, outline);
  document.addEventListener("scroll", () => showTip(null), true);
  document.addEventListener("click", ({ target }) => {
    const match = target.closest("[data-rules]");
    if (match && getSelection().isCollapsed) rulesOf(match)[0]?.scrollIntoView({ block: "center" });
  });
}
