"""The reference answers that hold for one language, and the nearest of them to a response."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from scoring.engine.flags import Flag
from scoring.engine.points import Score
from scoring.engine.sequences import guards
from scoring.engine.sequences.lcs import LcsMeasures, compare
from scoring.engine.sequences.rubric import Reference, SequenceRubric
from scoring.engine.sequences.slips import align
from scoring.engine.sequences.strict_result import Near, Objection
from scoring.engine.sequences.symbols import FixedAlphabet, SequenceForm, Symbols, uniform
from scoring.engine.sequences.words.guard_words import GuardWords
from scoring.engine.spans import Span
from scoring.engine.text import shortened

_APPROACHES = 10
_CONTAINED = 0.2
"""The NDissimilarity up to which some words of a response are the reference answer."""


class ReferenceForm(NamedTuple):
    reference: Reference
    form: SequenceForm
    spans: tuple[Span, ...]
    """Empty unless they are places in the stimulus of the responses that it is compared with."""


class References:
    def __init__(self, rubric: SequenceRubric, entries: Sequence[ReferenceForm], words: GuardWords) -> None:
        self._rubric, self._words = rubric, words
        self.entries = entries = [entry for entry in entries if entry.form.symbols]
        self._alphabet = FixedAlphabet(symbol for entry in entries for symbol in entry.form.symbols)
        self._by_score: dict[Score, tuple[list[ReferenceForm], list[str]]] = defaultdict(lambda: ([], []))
        for entry in entries:
            own, spellings = self._by_score[entry.reference.score]
            own.append(entry)
            spellings.append(self._alphabet.spell(entry.form.symbols))

    def nearest(
        self,
        form: SequenceForm,
        spans: tuple[Span, ...],
        above: Score,
        *,
        leave_out: bool = False,
        implied: Sequence[Near] = (),
    ) -> Iterator[Near]:
        """With scores `above`, and those `implied` by a rule: a known wrong answer that is as near blocks any of them.

        With `leave_out`, a reference that was taken from this very response is ignored.
        """
        lowest = self._rubric.min_score
        wrong = self._contenders(lowest, form, spans, leave_out) if lowest in self._by_score else []
        nearest_wrong = min((each for each in wrong if not each.objections), key=lambda each: each.delta, default=None)
        own = (self._contenders(score, form, spans, leave_out) for score in self._by_score if score > above)
        for near in chain(implied, *own):
            if nearest_wrong and nearest_wrong.delta <= near.delta:
                reason = f"It is just as close to the wrong answer “{shortened(nearest_wrong.text, 80)}”."
                yield near._replace(objections=(Objection(None, reason),))
            else:
                yield near

    def _contenders(self, score: Score, form: SequenceForm, spans: tuple[Span, ...], leave_out: bool) -> list[Near]:
        """The nearest, and the next until one has no objection."""
        entries, spellings = self._by_score[score]
        spelled = self._alphabet.spell(form.symbols)
        nears = []
        for own, delta, at in process.extract(spelled, spellings, scorer=Indel.normalized_distance, limit=_APPROACHES):
            if delta or not leave_out or entries[at].reference.seen != 1:
                nears.append(self._near(entries[at], form, spans, compare(own, spelled)))
                if not nears[-1].objections:
                    break
        if self._rubric.extra_words and score > self._rubric.min_score:
            # Only an author's: a response that was seen may be right by just the words that it has beside them.
            given = ((entry, own) for entry, own in zip(entries, spellings, strict=True) if not entry.reference.seen)
            inside = ((entry, self._inside(form, spelled, own)) for entry, own in given)
            nears += [self._near(entry, form, spans, found) for entry, found in inside if found]
        return nears

    def _inside(self, form: SequenceForm, spelled: str, wanted: str) -> LcsMeasures | None:
        """With the whole words of the response that are likest to the reference."""
        found = fuzz.partial_ratio_alignment(wanted, spelled) if len(spelled) > len(wanted) else None
        if not found:
            return None
        start, end = found.dest_start, found.dest_end
        if self._rubric.symbols is Symbols.GRAPHEMES:
            starts = {start for start, _ in uniform(form.text, Symbols.WORDS, self._rubric.keep).places}
            edges = [0, *(at for at, (place, _) in enumerate(form.places) if place in starts), len(spelled)]
            start, end = (min(edges, key=lambda edge: abs(edge - own)) for own in (start, end))
        comparison = compare(wanted, spelled[start:end])
        return comparison if comparison.ndissimilarity <= _CONTAINED else None

    def _near(self, entry: ReferenceForm, form: SequenceForm, spans: tuple[Span, ...], comparison: LcsMeasures) -> Near:
        objections: list[Objection] = []
        if spans and entry.spans and 2 * _overlap(spans, entry.spans) < min(_size(spans), _size(entry.spans)):
            objections.append(Objection(Flag.ELSEWHERE, "The right answer is at another place in the stimulus."))
        if self._rubric.symbols is not Symbols.ACTIONS:
            objections += guards.in_texts(form.text, entry.form.text, self._words, extra_words=self._rubric.extra_words)
            # Of a known wrong answer too, or "bb" would block "Bb".
            objections += guards.in_other_case(form.text, entry.form.text, self._words.wording)
        objections = [each for each in objections if each.flag and self._rubric.guards(each.flag)]
        if not objections and self._rubric.guards(Flag.OTHER_WORD) and entry.reference.score > self._rubric.min_score:
            # As in the paper, responses with earlier scores may be highlights of which only the text was kept.
            is_highlight = bool(spans or (entry.reference.seen and self._rubric.earlier_column))
            objections += self._other_words(form, entry.form, is_highlight=is_highlight)
        return Near(
            entry.reference.score,
            "seen" if entry.reference.seen else "reference",
            entry.form.text,
            comparison,
            tuple(objections),
            partial(align, form, entry.form),
        )

    def _other_words(self, form: SequenceForm, true: SequenceForm, *, is_highlight: bool) -> Iterator[Objection]:
        if form.symbols != true.symbols:
            extra_words = self._rubric.extra_words
            yield from guards.other_words(
                form.text, true.text, self._words, extra_words=extra_words, is_highlight=is_highlight
            )


def _size(spans: tuple[Span, ...]) -> int:
    return sum(end - start for start, end in spans)


def _overlap(spans: tuple[Span, ...], others: tuple[Span, ...]) -> int:
    return sum(max(min(end, last) - max(start, first), 0) for start, end in spans for first, last in others)
