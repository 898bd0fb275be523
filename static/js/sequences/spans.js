// Spans as the server counts them: in code points, where the browser counts UTF-16 units.

const points = (text) => Array.from(text).length;

export const textAt = (text, [start, end]) => Array.from(text).slice(start, end).join("");
export const written = (spans) => spans.map((span) => span.join("-")).join(";");
export const parsed = (text) => (text ? text.split(";").map((span) => span.split("-").map(Number)) : []);

/** From UTF-16 offsets, widened to whole graphemes. With `trim`, without the space at its ends. Null if that is all. */
export function spanOf(text, from, to, trim) {
  const graphemes = [...new Intl.Segmenter(undefined, { granularity: "grapheme" }).segment(text)];
  const touched = graphemes.filter(({ index, segment }) => index < to && index + segment.length > from);
  const counts = ({ segment }) => !trim || segment.trim();
  const first = touched.find(counts);
  const last = touched.findLast(counts);
  return first && from < to
    ? [points(text.slice(0, first.index)), points(text.slice(0, last.index + last.segment.length))]
    : null;
}

export function united(spans) {
  const merged = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (merged.length && start <= merged.at(-1)[1]) merged.at(-1)[1] = Math.max(merged.at(-1)[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** Takes the span off if all of it is there, and otherwise adds it. */
export function toggled(spans, [from, to]) {
  if (!spans.some(([start, end]) => start <= from && to <= end)) return united([...spans, [from, to]]);
  return spans.flatMap(([start, end]) => [[start, Math.min(end, from)], [Math.max(start, to), end]]).filter((
    [start, end],
  ) => start < end);
}

/** Gives a function that keeps spans on their words through a change to a text. A span whose words are gone goes. */
export function following(before, after) {
  const old = Array.from(before);
  const now = Array.from(after);
  const shorter = Math.min(old.length, now.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && old[head] === now[head]) head++;
  while (tail < shorter - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const changedTo = old.length - tail;
  const shift = now.length - old.length;
  const start = (at) => (at >= changedTo ? at + shift : at <= head ? at : changedTo + shift);
  const end = (at) => (at <= head ? at : at >= changedTo ? at + shift : head);
  // A pasted text may differ at both ends, and then a span is looked for by its words, nearest to where it was.
  const found = (span) => {
    const words = textAt(before, span);
    const places = [];
    for (let at = after.indexOf(words); at >= 0; at = after.indexOf(words, at + 1)) {
      places.push(points(after.slice(0, at)));
    }
    const [nearest] = places.sort((a, b) => Math.abs(a - span[0]) - Math.abs(b - span[0]));
    return nearest === undefined ? null : [nearest, nearest + span[1] - span[0]];
  };
  const isEngulfed = ([from, to]) =>
    (head < from && from < changedTo) || (head < to && to < changedTo) || (head <= from && to <= changedTo);
  const moved = (span) => (isEngulfed(span) && found(span)) || [start(span[0]), end(span[1])];
  return (spans) => spans.map(moved).filter(([from, to]) => from < to);
}
