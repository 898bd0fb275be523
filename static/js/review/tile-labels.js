// Fits a response's text to a tile of the treemap. plotly does not wrap, and hides a label that does not fit.
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const LINE_HEIGHT = 1.3;
const MARGIN = 8;
const ruler = document.createElement("canvas").getContext("2d");
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

const escaped = (text) => text.replace(/[&<>]/g, (sign) => ENTITIES[sign]);
const unescaped = (markup) =>
  Object.entries(ENTITIES).reduceRight((text, [sign, entity]) => text.replaceAll(entity, sign), markup);

/** What must stay on one line: a word or a number that is broken would read as two. */
function piecesOf(text) {
  const pieces = [""];
  for (const { segment, isWordLike } of segmenter.segment(text)) {
    const last = pieces.at(-1);
    if (last.endsWith(" ") || (isWordLike && UNSPACED.test(last + segment))) pieces.push(segment);
    else pieces[pieces.length - 1] += segment;
  }
  return pieces;
}

/** Takes and gives markup. It is empty if not even the first word fits. */
export function fitted(markup, { width, height }, { size, family }) {
  ruler.font = `${size}px ${family}`;
  const fits = (line) => ruler.measureText(line.trimEnd()).width <= width - MARGIN;
  const most = Math.floor((height - MARGIN) / (size * LINE_HEIGHT));
  const lines = [];
  for (const piece of piecesOf(unescaped(markup))) {
    if (lines.length && fits(lines.at(-1).join("") + piece)) lines.at(-1).push(piece);
    else if (lines.length < most && fits(piece)) lines.push([piece]);
    else {
      const last = lines.at(-1) ?? [];
      while (last.length && !fits(`${last.join("").trimEnd()}…`)) last.pop();
      last.push(`${last.pop()?.trimEnd() ?? ""}…`);
      break;
    }
  }
  const texts = lines.map((line) => line.join("").trimEnd()).filter(Boolean);
  // Each line is isolated, so that one in Arabic ends on its left.
  return texts.join("") === "…" ? "" : texts.map((line) => `\u2068${escaped(line)}\u2069`).join("<br>");
}
