// A stimulus that can be selected in, by mouse, touch or keyboard, and never changed.
import { element } from "../dom.js";
import { spanOf } from "./spans.js";

const NUMBERED = ["minimum", "forbidden"];

/** `layers` has spans by class name. Numbers are drawn by CSS, so that the element's text is exactly the stimulus. */
function marked(text, layers) {
  const characters = Array.from(text);
  const edges = [...new Set([0, characters.length, ...Object.values(layers).flat(2)])].filter((at) =>
    at >= 0 && at <= characters.length
  );
  edges.sort((a, b) => a - b);
  return edges.slice(1).map((end, index) => {
    const start = edges[index];
    const classes = Object.keys(layers).filter((name) =>
      layers[name].some(([from, to]) => from <= start && start < to)
    );
    const numbers = NUMBERED.flatMap((name) =>
      (layers[name] ?? []).flatMap(([from], at) => (from === start ? [at + 1] : []))
    );
    const label = numbers.length ? { "data-number": numbers.join(",") } : {};
    return element(
      classes.includes("lit") ? "mark" : "span",
      { className: classes.join(" "), ...label },
      characters.slice(start, end).join(""),
    );
  });
}

export function selectableStimulus({ id, label, language, text, layers }) {
  // Only an editable element has a caret to select with by keyboard. Every edit is refused.
  const properties = {
    id,
    className: "passage",
    lang: language,
    dir: "auto",
    contentEditable: "true",
    spellcheck: false,
    inputMode: "none",
  };
  const stimulus = element("div", {
    ...properties,
    role: "textbox",
    "aria-label": label,
    "aria-multiline": "true",
    "aria-readonly": "true",
  }, marked(text, layers));
  stimulus.addEventListener("beforeinput", (event) => event.preventDefault());
  // Text from an input method cannot be refused, so it is taken out afterwards.
  stimulus.addEventListener("compositionend", () => stimulus.replaceChildren(...marked(text, layers)));
  return stimulus;
}

/** The part of the selection that lies in the stimulus, or null. */
export function selectedSpan(stimulus, { trim }) {
  const selection = getSelection();
  if (!stimulus || !selection.rangeCount || !selection.getRangeAt(0).intersectsNode(stimulus)) return null;
  const range = selection.getRangeAt(0);
  const offset = (node, at, outside) => {
    if (!stimulus.contains(node)) return outside;
    const before = new Range();
    before.setStart(stimulus, 0);
    before.setEnd(node, at);
    return before.toString().length;
  };
  const text = stimulus.textContent;
  return spanOf(
    text,
    offset(range.startContainer, range.startOffset, 0),
    offset(range.endContainer, range.endOffset, text.length),
    trim,
  );
}
