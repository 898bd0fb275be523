"""Divides a response into its parts, and says where the answer to a part may be if that is not certain."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from scoring.engine.answer import Cells
from scoring.engine.parts.labels import Label, find_labels
from scoring.engine.parts.names import in_order, joined_parts, numbering_of, part_in_column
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
    text = reading.plain.text
    from_columns = _labels_of_columns(reading, cells)
    labels = from_columns or find_labels(text, parts)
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


def _passage(reading: Reading, spans: Sequence[Span]) -> Passage:
    """What lies between the spans becomes a line break and spaces, so that every place stays where it is."""
    text = reading.plain.text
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
        written, line = f"({name})", joined_parts({name: cell})
        place = f"\n{original}".rfind(f"\n{line}")
        pieces = text.split(written)
        earlier = original.count(written, 0, place if place >= 0 else original.find(line))
        if line not in original or earlier + 1 >= len(pieces):
            return []
        start = len(written.join(pieces[: earlier + 1]))
        labels.append(Label(name, start, start + len(written)))
    return sorted(labels, key=lambda label: label.start)
