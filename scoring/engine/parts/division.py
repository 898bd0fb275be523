"""Divides a response into its parts, and says where the answer to a part may be if that is not certain."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from scoring.engine.answer import Cells
from scoring.engine.parts.labels import Label, find_labels
from scoring.engine.parts.memory import remembered
from scoring.engine.parts.names import (
    Numbering,
    in_order,
    inner_names,
    joined_parts,
    label_of,
    nested_name,
    numbering_of,
    part_in_column,
    split_name,
)
from scoring.engine.parts.nesting import both_levels, is_nested_otherwise
from scoring.engine.reading.reader import Reading
from scoring.engine.rules.denials import find_denials
from scoring.engine.spans import Span

_LONGEST_LEAD = 12
"""In words: how far before a label a denial of it is sought."""
_STAND_IN = "7919"
"""Takes the place of a part's answer, to see whether the words before the label would deny it."""


class Passage(NamedTuple):
    """Some of a response, read on its own, so that no denial, calculation or final answer reaches beyond it."""

    reading: Reading
    offset: int | None = None
    """Where it starts in the response's plain text. None if it is the response's own reading."""

    @property
    def place(self) -> Span:
        """Where it lies in the response's plain text."""
        start = self.offset or 0
        return start, start + len(self.reading.plain.original)

    def in_response(self, span: Span) -> Span:
        """From its own plain text to the response's."""
        if self.offset is None:
            return span
        start, end = self.reading.plain.in_original(*span)
        return self.offset + start, self.offset + end


class Division(NamedTuple):
    whole: Passage
    """The response without its labels."""
    parts: dict[str, Passage]
    """What surely belongs to each part that has anything."""
    unclear: dict[str, Passage]
    """What may belong to a part, or may hold it."""

    def passage(self, part: str) -> Passage | None:
        """Where a rule for this part, or for no part, looks."""
        return self.parts.get(part) if part else self.whole

    def other_readings(self) -> Iterator["Division"]:
        """With one passage at a time read the less likely way."""
        for reading in self.whole.reading.other_readings():
            yield self._replace(whole=self.whole._replace(reading=reading))
        for name, passage in self.parts.items():
            for reading in passage.reading.other_readings():
                yield self._replace(parts=self.parts | {name: passage._replace(reading=reading)})


def with_part_columns(response: str, cells: Cells) -> str:
    """The text that is scored: the response, and then those parts in columns that it does not hold already."""
    lacking = {name: text for name, text in _parts_in(cells).items() if joined_parts({name: text}) not in response}
    return "\n".join(filter(None, (response, joined_parts(lacking))))


def divide(reading: Reading, parts: Sequence[str], cells: Cells = ()) -> Division:
    """`parts` are the names that the rubric uses. Columns decide where there are any, and else the student's labels."""
    if not parts:
        return Division(Passage(reading), {}, {})
    # By the text, since a response whose parts are in columns is read afresh each time.
    key = (tuple(parts), reading.plain.original, reading.lexicon.tag, *_parts_in(cells).items())
    return remembered(key, lambda: _divide(reading, parts, cells))


def _divide(reading: Reading, parts: Sequence[str], cells: Cells) -> Division:
    from_columns = _labels_of_columns(reading, cells)
    if any(split_name(name)[1] for name in (*parts, *(label.name for label in from_columns))):
        return _divide_twice(reading, parts, from_columns)
    text = reading.plain.text
    labels = from_columns or find_labels(text, parts)
    if not from_columns and is_nested_otherwise(text, labels, parts):
        labels = []
    return _divide_at(reading, parts, labels, from_columns=bool(from_columns))


def _divide_twice(reading: Reading, parts: Sequence[str], from_columns: list[Label]) -> Division:
    """For parts within parts: first into the outer ones, and then each of those as if it were a response."""
    inner = inner_names(parts)
    outer_numbering = numbering_of(inner)
    inner_numberings = [numbering_of(names) for names in inner.values() if names]
    levels = both_levels(reading.plain.text, inner)
    labels = [label._replace(name=split_name(label.name)[0]) for label in from_columns]
    labels = labels or find_labels(levels.outer_text, list(inner), inner_numberings, may_repeat=levels.is_repeated)
    outer = _divide_at(reading, list(inner), labels, from_columns=bool(from_columns))
    sure = {name: passage for name, passage in outer.parts.items() if name in parts or not inner.get(name)}
    unclear = {name: passage for name, passage in outer.unclear.items() if name in parts}
    for name, names in inner.items():
        if not names:
            continue
        within = Division(outer.whole, {}, {})
        if any(split_name(label.name)[0] == name != label.name for label in from_columns):
            columns = _divide_at(reading, [], from_columns, from_columns=True).parts
            sure |= {key: passage for key, passage in columns.items() if split_name(key)[0] == name}
        elif name in outer.parts:
            spans = levels.spans_of(name, labels) or [outer.parts[name].place]
            within = _divide_within(_passage(reading, spans, levels.inner_text), names, outer_numbering)
        sure |= {nested_name(name, key): passage for key, passage in within.parts.items()}
        unclear |= {nested_name(name, key): passage for key, passage in within.unclear.items()}
        for key in (nested_name(name, key) for key in names) if name in outer.unclear else ():
            unclear[key] = outer.whole if key in unclear else outer.unclear[name]
    return Division(outer.whole, sure, unclear)


def _divide_within(passage: Passage, names: Sequence[str], outer_numbering: Numbering) -> Division:
    labels = find_labels(passage.reading.plain.text, names, [outer_numbering])
    division = _divide_at(passage.reading, names, labels, from_columns=False)

    def placed(passages: dict[str, Passage]) -> dict[str, Passage]:
        starts = {
            name: passage.in_response((inner.offset or 0, (inner.offset or 0) + 1))[0]
            for name, inner in passages.items()
        }
        return {name: Passage(inner.reading, starts[name]) for name, inner in passages.items()}

    return Division(passage, placed(division.parts), placed(division.unclear))


def _divide_at(reading: Reading, parts: Sequence[str], labels: list[Label], *, from_columns: bool) -> Division:
    text = reading.plain.text
    if not labels:
        return Division(Passage(reading), {}, dict.fromkeys(parts, Passage(reading)))
    ends = [*(label.start for label in labels[1:]), len(text)]
    answers = [(label.name, (label.end, end)) for label, end in zip(labels, ends, strict=True)]
    spans: dict[str, list[Span]] = {}
    for name, span in answers:
        spans.setdefault(name, []).append(span)
    opening = [(0, labels[0].start)] if any(map(str.isalnum, text[: labels[0].start])) else []
    whole = _passage(reading, [*opening, *(span for _, span in answers)])
    if not from_columns and _is_any_denied(reading, labels):
        return Division(whole, {}, dict.fromkeys(parts, whole))
    numbering = numbering_of(parts)
    order = {name: place for place, name in enumerate(numbering)}
    skipped = [name for name in numbering[: order.get(labels[0].name, 0)] if name not in spans]
    if opening and len(skipped) == 1 and labels[0].sureness:  # As in "7 (b) 12".
        spans[skipped[0]], opening = opening, []
    passages = {name: _passage(reading, places) for name, places in spans.items()}
    unclear = {name: opening.copy() for name in parts if not (from_columns and name in spans)}
    for name in () if from_columns else parts:
        earlier = [other for other in numbering[: order.get(name, 0)] if other in spans]
        if name not in spans and earlier and (rest := _after_first_answer(passages[earlier[-1]])):
            unclear[name].append(rest)
            unclear[earlier[-1]] = [*opening, *spans[earlier[-1]]]
    return Division(whole, passages, {name: _passage(reading, places) for name, places in unclear.items() if places})


def _is_any_denied(reading: Reading, labels: Sequence[Label]) -> bool:
    """As in "It is not true that (a) 7 (b) 12", where nobody can tell how many parts the denial is meant for."""
    text, lexicon = reading.plain.text, reading.lexicon
    complements = lexicon.vocabulary.denial.complements
    starts = [0, *(label.end for label in labels)]
    for start, label in zip(starts, labels, strict=False):
        words = text[start : label.start].rstrip(": \t\n").lower().split()[-_LONGEST_LEAD:]
        leads_on = bool(words) and words[-1] in complements
        # An earlier part, or a line of its own, may well end in a denial that is complete: "it does not float".
        if leads_on or (words and not start and "\n" not in text[len(text[: label.start].rstrip()) : label.start]):
            lead = Reading(" ".join([*words, _STAND_IN]), lexicon.tag)
            if any(lead.lexemes[at].word == _STAND_IN for at in find_denials(lead)):
                return True
    return False


def _after_first_answer(passage: Passage) -> Span | None:
    """Where an unlabelled later part may be: after the first math or the first sentence, whichever ends first."""
    reading = passage.reading
    ends = [start + statement.node.last + 1 for start, statement in reading.statements()][:1]
    ends += [sentence.stop for sentence in reading.sentences()][:1]
    ends += (
        [] if reading.stretches else [at for at, lexeme in enumerate(reading.lexemes) if _is_link(reading, lexeme.word)]
    )
    rest = [at for at in range(min(ends, default=0), len(reading.lexemes)) if reading.lexemes[at].term]
    return passage.in_response(reading.span(rest[0], rest[-1])) if rest else None


def _is_link(reading: Reading, word: str) -> bool:
    return word == "," or word in reading.lexicon.vocabulary.and_words


def _passage(reading: Reading, spans: Sequence[Span], text: str = "") -> Passage:
    """What lies between the spans becomes a line break and spaces, so that every place stays where it is.

    `text` stands in for the reading's plain text, and is as long.
    """
    text = text or reading.plain.text
    pieces = [text[spans[0][0] : spans[0][1]]]
    for (_, before), (start, end) in pairwise(spans):
        pieces += ["\n".ljust(start - before) if start > before else "", text[start:end]]
    joined = "".join(pieces)
    stripped = joined.lstrip()
    start = spans[0][0] + len(joined) - len(stripped)
    return Passage(Reading(stripped.rstrip().rstrip(",;"), reading.lexicon.tag), start)


def _parts_in(cells: Cells) -> dict[str, str]:
    parts = {name: text for column, text in cells if (name := part_in_column(column))}
    return {name: parts[name] for name in in_order(parts)}


def _labels_of_columns(reading: Reading, cells: Cells) -> list[Label]:
    """Those that `joined_parts` wrote. A student's own "(b)" in the column of part a is none of them."""
    original, text = reading.plain.original, reading.plain.text
    labels = []
    for name, cell in _parts_in(cells).items():
        written, line = label_of(name), joined_parts({name: cell})
        place = f"\n{original}".rfind(f"\n{line}")
        pieces = text.split(written)
        earlier = original.count(written, 0, place if place >= 0 else original.find(line))
        if line not in original or earlier + 1 >= len(pieces):
            return []
        start = len(written.join(pieces[: earlier + 1]))
        labels.append(Label(name, start, start + len(written)))
    return sorted(labels, key=lambda label: label.start)
