"""The rules that responses propose, and those of them that would help a rubric most."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from authoring.engine import proposals
from authoring.engine.editor.corpus import Corpus
from authoring.engine.editor.index import Mask, count
from authoring.engine.editor.outcome import CorpusOutcome, Effect
from authoring.engine.paths import EVIDENCE, GROUP, for_place
from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Path
from scoring.engine.rule_kinds import MathRule, NearRule, PhraseRule, Rule, ValueRule
from scoring.engine.rules.checks import is_usable

_Form = tuple[str, Node | tuple[str, ...]]
_WORTH = {"math": 1, "value": 0.98, "phrase": 0.9, "near": 0.75, "digit": 0.6}
"""By how surely a kind means what it seems to. A lone digit is in many sums, and some near pair always looks good."""

MOST_SUGGESTIONS = 8
MOST_SURVEYED = 5000
_SHORTLISTED = 80
_SAME_RESPONSES = 0.8
"""Two suggestions say the same if this share of the responses that either helps is helped by both."""
_COPY = 0.85
"""A rule copies a trait if this share of the responses that have either have both."""
_ROUNDING = 1e-12


class CandidateIndex:
    """Rules are known by number."""

    def __init__(self, readings: Sequence[Reading], rows: Sequence[int]) -> None:
        """`rows` are the readings' places in their corpus."""
        self.rows = np.array(rows, np.intp)
        self._numbers: dict[Hashable, int] = {}
        self._forms: list[_Form] = []
        proposed: list[int] = []
        sizes = []
        for reading in readings:
            own = dict(_proposals(reading))
            for key in [key for key in own if key not in self._numbers]:
                self._numbers[key] = len(self._forms)
                self._forms.append(own[key])
            proposed += [self._numbers[key] for key in own]
            sizes.append(len(own))
        self._proposed, self._proposers = np.array(proposed, np.intp), np.repeat(self.rows, sizes)
        self.worth = np.array([_WORTH[kind] for kind, _ in self._forms])

    def proposed_by(self, reading: Reading) -> NDArray[np.bool_]:
        """One place for each rule."""
        own = np.zeros(len(self._forms), np.bool_)
        own[[self._numbers[key] for key, _ in _proposals(reading) if key in self._numbers]] = True
        return own

    def totals(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each rule, the sum of the weights of the responses that propose it."""
        return np.asarray(np.bincount(self._proposed, weights[self._proposers], len(self._forms)), np.float64)

    def rule(self, number: int) -> Rule:
        kind, form = self._forms[number]
        if isinstance(form, Node):
            return ValueRule(value=to_text(form)) if kind == "value" else math_rule(form)
        if kind == "near":
            return NearRule(near=form, within=proposals.NEAR_WITHIN)
        return PhraseRule(phrase=" ".join(form))


def math_rule(node: Node) -> MathRule:
    """With bare numbers, which match with any unit."""
    return MathRule(math=proposals.bare_text(node))


def _proposals(reading: Reading) -> Iterator[tuple[Hashable, _Form]]:
    for node in proposals.expressions(reading):
        if node.op != Op.VARIABLE:
            yield node.key, ("digit" if len(node.key) == 1 else "math", node)
        if node.is_literal and (value := literal_value(node)) is not None and value.denominator > 1:
            yield (value, node.unit == "%"), ("value", node)
    # A teacher would not want a rule that begins or ends with a small word.
    glue = proposals.glue(reading.lexicon)
    for terms, words in proposals.phrases(reading):
        if words[0] not in glue and words[-1] not in glue:
            yield ("phrase", terms), ("phrase", words)
    for terms, words in proposals.near_pairs(reading):
        if glue.isdisjoint(words) and any(len(word) > 1 for word in words):
            yield ("near", terms), ("near", words)


_surveys: WeakKeyDictionary[Corpus, CandidateIndex] = WeakKeyDictionary()


class Suggestion(NamedTuple):
    rule: Rule
    place: Path
    effect: Effect


class _Weighed(NamedTuple):
    merit: float
    tie_break: int
    helped: Mask
    suggestion: Suggestion


def suggest(corpus: Corpus, outcome: CorpusOutcome, places: list[Path], *, row: int | None = None) -> list[Suggestion]:
    """The best first, by how many points nearer they bring the rubric's scores to the human ones.

    With `row`, only rules that bring that response nearer, even if they do more harm than good on the whole.
    """
    survey = _survey(corpus, outcome.is_compared)
    by_place = list(_estimates(survey, corpus, outcome, places, row))
    # Each place has a few of its own, or one large fault would fill the list with the many ways of mending it.
    shortlist = sorted(chain(*by_place), key=lambda entry: -entry[0])[:_SHORTLISTED]
    shortlist += [entry for own in by_place for entry in own[: _SHORTLISTED // len(by_place)]]
    weighed = []
    for _, number, place in dict.fromkeys(shortlist):
        if is_usable(rule := survey.rule(number)) and not _borrows(outcome, found := corpus.find(rule), place):
            effect = outcome.with_rule(place, found)
            gain = outcome.gain(place, effect.changed)
            if _helps(gain, row):
                merit = round(float(gain.sum() * survey.worth[number]), 12)
                # Of two that do as much good, the narrower math says better why, and so do the fewer words.
                tie_break = count(found) if isinstance(rule, MathRule) else len(str(rule))
                weighed.append(_Weighed(merit, tie_break, gain > 0, Suggestion(rule, place, effect)))
    chosen: list[_Weighed] = []
    for each in sorted(weighed, key=lambda each: (-each.merit, each.tie_break)):
        if len(chosen) < MOST_SUGGESTIONS and not any(_outdoes(better, each) for better in chosen):
            chosen.append(each)
    placed = (suggestion_at(corpus, outcome, each.suggestion.rule, each.suggestion.place) for each in chosen)
    return [
        suggestion for suggestion in placed if _helps(outcome.gain(suggestion.place, suggestion.effect.changed), row)
    ]


def suggestion_at(corpus: Corpus, outcome: CorpusOutcome, rule: Rule, place: Path) -> Suggestion:
    """Give a rule the part that its place calls for, and work out what adding it there would do."""
    placed = for_place(rule, place, outcome.rubric)
    return Suggestion(placed, place, outcome.with_rule(place, corpus.find(placed, outcome.usable)))


def _helps(gain: NDArray[np.float64], row: int | None) -> bool:
    return bool((gain.sum() if row is None else gain[row]) > _ROUNDING)


def _borrows(outcome: CorpusOutcome, found: Mask, place: Path) -> bool:
    """Whether it would give a trait for what earns another, as a method's point for the right answer alone."""
    narrows = len(place) == GROUP and outcome.takes_part(place[:EVIDENCE]) and not outcome.takes_part(place)
    others = (outcome.found(("traits", number)) for number in range(len(outcome.rubric.traits)) if number != place[1])
    return place[2] == "positive_evidence" and not narrows and any(_are_alike(found, own, _COPY) for own in others)


def _are_alike(left: Mask, right: Mask, share: float) -> bool:
    return count(left & right) >= share * count(left | right)


def _outdoes(better: _Weighed, other: _Weighed) -> bool:
    return _are_alike(better.helped, other.helped, _SAME_RESPONSES) or better.suggestion.rule == other.suggestion.rule


def _survey(corpus: Corpus, is_compared: Mask) -> CandidateIndex:
    """Of the responses with a human score, or of an even sample of them."""
    rows = np.flatnonzero(is_compared)
    if len(rows) > MOST_SURVEYED:
        rows = rows[np.linspace(0, len(rows) - 1, MOST_SURVEYED).astype(np.intp)]
    if corpus not in _surveys or not np.array_equal(_surveys[corpus].rows, rows):
        _surveys[corpus] = CandidateIndex([corpus.reading(row) for row in rows.tolist()], rows.tolist())
    return _surveys[corpus]


def _estimates(
    survey: CandidateIndex, corpus: Corpus, outcome: CorpusOutcome, places: list[Path], row: int | None
) -> Iterator[list[tuple[float, int, Path]]]:
    """The likeliest rules for each place, each with the gain that the survey expects of it."""
    everybody = np.ones(len(corpus), np.bool_)
    own = None if row is None else survey.proposed_by(corpus.reading(row))
    for place in places:
        if_found, if_not = (outcome.gain(place, outcome.with_rule(place, at).changed) for at in (everybody, ~everybody))
        merits = (survey.totals(if_found - if_not) + if_not[survey.rows].sum()) * survey.worth
        if own is None or row is None:
            numbers = np.flatnonzero(merits > 0)
        else:
            numbers = np.flatnonzero(np.where(own, if_found[row], if_not[row]) > 0)
        best = numbers[np.argsort(-merits[numbers], kind="stable")[:_SHORTLISTED]]
        yield [(float(merits[number]), number, place) for number in best.tolist()]
