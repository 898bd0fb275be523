// Offers to make a rule of what is selected in a response.
import { byId } from "../dom.js";
import { debounced } from "../http.js";

const button = byId("make-rule");
const WORD_START = /(?:[\p{L}\p{M}]+|\d+(?:[.,]\d+)*[.,]?)$/u;
const WORD_END = /^(?:[\p{L}\p{M}]+|(?:[.,]?\d+)+)/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Half of a word or a number is widened to all of it. */
function textIn(range, node) {
  const { data } = node;
  let start = node === range.startContainer ? range.startOffset : 0;
  let end = node === range.endContainer ? range.endOffset : data.length;
  const cut = (at) => {
    const before = data.slice(0, at).match(WORD_START)?.[0];
    const after = data.slice(at).match(WORD_END)?.[0];
    return before && after && /\d/.test(before) === /\d/.test(after) && !UNSPACED.test(before)
      ? [before.length, after.length]
      : [0, 0];
  };
  if (start < end) [start, end] = [start - cut(start)[0], end + cut(end)[1]];
  return data.slice(start, end);
}

function touches(range, node) {
  if (node instanceof Text) return range.intersectsNode(node) && textIn(range, node) !== "";
  return [...node.childNodes].some((child) => touches(range, child));
}

/** A fraction or a power is taken whole, unless all of the selection lies in one of its parts. */
function formulaIn(range, node) {
  const touched = [...node.children].filter((child) => touches(range, child));
  // A number may be drawn a digit at a time.
  const isDigit = (box) => /^[\d.]+$/.test(box?.matches("mn, mo") ? box.textContent : "");
  if (node.matches("math, mrow")) {
    while (isDigit(touched[0]) && isDigit(touched[0].previousElementSibling)) {
      touched.unshift(touched[0].previousElementSibling);
    }
    while (isDigit(touched.at(-1)) && isDigit(touched.at(-1).nextElementSibling)) {
      touched.push(touched.at(-1).nextElementSibling);
    }
  }
  const isInOnePart = touched.length === 1 && node.contains(range.commonAncestorContainer);
  return node.matches("math, mrow") || isInOnePart
    ? touched.map((child) => formulaIn(range, child)).join("")
    : node.outerHTML;
}

/** The selected part of a drawn response, as text with MathML that the reader can read again. */
function sourceIn(range, node) {
  if (!touches(range, node)) return "";
  if (node instanceof Text) return textIn(range, node);
  if (node.matches("math")) return `<math>${formulaIn(range, node)}</math>`;
  const inner = [...node.childNodes].map((child) => sourceIn(range, child)).join("");
  return node.matches("s, sup, sub") ? `<${node.localName}>${inner}</${node.localName}>` : inner;
}

function selected() {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  const touched = range
    ? [...document.querySelectorAll(".panes .response")].filter((response) => touches(range, response))
    : [];
  const text = touched.length === 1 && sourceIn(range, touched[0]).trim();
  return text ? { text, language: touched[0].lang, range } : null;
}

function placeButton() {
  const lines = [...(selected()?.range.getClientRects() ?? [])].filter((line) => line.width);
  button.hidden = !lines.length;
  if (button.hidden) return;
  const { right, bottom } = lines.at(-1);
  button.style.left = `${Math.max(8, Math.min(right - button.offsetWidth / 2, innerWidth - button.offsetWidth - 8))}px`;
  button.style.top = `${Math.min(bottom + 6, innerHeight - button.offsetHeight - 8)}px`;
}

export function offerRulesFromSelections(suggestions) {
  const open = (fallback) => {
    const { text, language } = selected() ?? fallback;
    getSelection().removeAllRanges();
    if (text) suggestions.forSelection(text, language);
  };
  document.addEventListener("selectionchange", debounced(placeButton, 200));
  document.addEventListener("scroll", () => button.hidden || placeButton(), true);
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => open({}));
  return (article) => open(article.dataset);
}
