"""The strict rules of a highlighting item in one language, and the true responses that they imply."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from scoring.engine.flags import Flag
from scoring.engine.points import Score
from scoring.engine.sequences import guards
from scoring.engine.sequences.conditions import OUTSIDE, Alternative, Predicate, parse_condition
from scoring.engine.sequences.lcs import compare
from scoring.engine.sequences.rubric import ScoringRule, SequenceRubric
from scoring.engine.sequences.slips import GAP, Alignment, AlignmentStep, Segment, align, joined
from scoring.engine.sequences.stimulus import Mask, between, runs, stimulus_of
from scoring.engine.sequences.strict_result import Fact, Near, Objection
from scoring.engine.sequences.symbols import SequenceForm, uniform
from scoring.engine.text import shortened

_SAME_WORDS = 0.2
"""The NDissimilarity up to which words elsewhere are those of a piece."""
_WHOLE = 0.95


class _Demand(NamedTuple):
    """What one alternative of a rule asks for."""

    pieces: list[Predicate]
    regions: list[Predicate]
    needed: Mask
    avoided: Mask


class Highlights:
    def __init__(self, rubric: SequenceRubric, tag: str) -> None:
        in_language = rubric.languages[tag]
        self._rubric = rubric
        self._words = rubric.guard_words(tag)
        self.passage = passage = stimulus_of(in_language.stimulus)
        self.maximum = passage.mask(in_language.maximum or in_language.minimum)
        self.masks = {
            Predicate(True, number): passage.mask([span]) for number, span in enumerate(in_language.minimum, 1)
        }
        self.masks[OUTSIDE] = passage.all & ~self.maximum
        self.masks |= {Predicate(False, n): passage.mask([span]) for n, span in enumerate(in_language.forbidden, 1)}
        rules = sorted(rubric.rules_in_use, key=lambda rule: -rule.score)
        self._rules = [(rule, parse_condition(rule.when)) for rule in rules]
        self._named = {predicate for _, condition in self._rules for predicate in condition.predicates}
        self._demands = [
            (rule.score, self._demand(alternative))
            for rule, condition in self._rules
            for alternative in condition.alternatives
        ]

    def _demand(self, alternative: Alternative) -> _Demand:
        pieces = sorted(predicate for predicate, truth in alternative if truth and predicate.is_match)
        regions = sorted(predicate for predicate, truth in alternative if not truth and not predicate.is_match)
        needed = avoided = 0
        for predicate in pieces:
            needed |= self.masks[predicate]
        for predicate in regions:
            avoided |= self.masks[predicate]
        return _Demand(pieces, regions, needed, avoided)

    def form(self, mask: Mask) -> SequenceForm:
        return uniform(" ".join(self.passage.parts(mask)), self._rubric.symbols, self._rubric.keep)

    def _is_true(self, mask: Mask, known: Mask, predicate: Predicate) -> bool:
        own = self.masks[predicate] & known
        return own & mask == own if predicate.is_match else bool(own & mask)

    def rule_that_holds(self, mask: Mask, known: Mask) -> ScoringRule | None:
        """The one with the highest score. Only the graphemes in `known` count."""
        is_true = partial(self._is_true, mask, known)
        return next((rule for rule, condition in self._rules if condition.holds(is_true)), None)

    def facts(self, mask: Mask, known: Mask) -> Iterator[Fact]:
        for predicate, own in self.masks.items():
            if predicate not in self._named:
                continue
            is_true = self._is_true(mask, known, predicate)
            if predicate.is_match:
                extent = "is" if is_true else "is partly" if self.passage.count(mask & own) else "is not"
                text = f"Piece {predicate.number} {self._quote(own)} {extent} highlighted."
            elif predicate != OUTSIDE:
                text = f"Forbidden region {predicate.number} {self._quote(own)} is{'' if is_true else ' not'} touched."
            elif is_true:
                beyond = self._quote(mask & own) if mask & own & self.passage.visible else "A space"
                text = f"{beyond} is highlighted outside the maximum."
            else:
                text = "Nothing is highlighted outside the maximum."
            yield Fact(str(predicate), is_true, is_true == predicate.is_match, text)

    def is_whole_passage(self, mask: Mask) -> bool:
        """Not if the author's maximum is all of it, or if the highlight is a slip from a maximum that nearly is."""
        count, outside = self.passage.count, self.masks[OUTSIDE]
        return count(mask) >= _WHOLE * count(self.passage.all) and 2 * count(mask & outside) > count(outside)

    def barest(self) -> list[Mask]:
        """The true responses that the paper would list: each least way to meet a rule, and the maximum."""
        masks = [*(demand.needed for _, demand in self._demands), self.maximum]
        return [mask for mask in dict.fromkeys(masks) if mask and self.rule_that_holds(mask, self.passage.all)]

    def nearest(self, mask: Mask, known: Mask, above: Score, typed: SequenceForm | None = None) -> Iterator[Near]:
        """For each way to a score `above`, the least change to the highlight that meets it.

        Adding or taking away more could only raise the NDissimilarity, so the implied responses need no listing.
        `typed` is the text of a response that is only like the highlight, and is compared in its place.
        """
        own = typed or self.form(mask)
        for score, demand in self._demands:
            true = (mask | demand.needed) & ~demand.avoided
            rule = self.rule_that_holds(true, known) if score > above and true else None
            if not rule or rule.score <= above:
                continue
            objections, lookalikes = self._place_objections(mask, demand) if not typed else ([], 0)
            # Words from another place are measured as the paper would, as if they had been the piece.
            trues = [true, demand.needed, true & ~lookalikes | demand.needed] if lookalikes else [true]
            forms = {each: self.form(each) for each in trues}
            comparisons = {each: compare(own.symbols, form.symbols) for each, form in forms.items()}
            true = min(comparisons, key=lambda each: comparisons[each].ndissimilarity)
            if typed:
                objections += guards.in_texts(typed.text, forms[true].text, self._words)
            elif not objections:
                objections += guards.in_stimulus(mask, true, self.passage, self._words)
            acting = tuple(each for each in objections if each.flag and self._rubric.guards(each.flag))
            if lookalikes and not typed and not acting:
                acting = tuple(guards.in_texts(own.text, forms[true].text, self._words))
            if not acting and self._rubric.guards(Flag.OTHER_WORD) and comparisons[true].dissimilarity:
                acting = tuple(
                    guards.other_words(own.text, forms[true].text, self._words, is_highlight=not typed)
                    if typed or lookalikes
                    else guards.other_words_in_stimulus(mask, true, self.passage, self._words)
                )
            drawing = (
                partial(align, own, forms[true]) if typed or lookalikes else partial(self._align, mask, true, known)
            )
            yield Near(rule.score, "rule", self.passage.quote(true), comparisons[true], acting, drawing)

    def _place_objections(self, mask: Mask, demand: _Demand) -> tuple[list[Objection], Mask]:
        """And where the words of missing pieces are highlighted instead."""
        count = self.passage.count
        objections, lookalikes = [], 0
        for predicate in demand.pieces:
            piece, name = self.masks[predicate], f"piece {predicate.number}"
            if 2 * count(mask & piece) >= count(piece):
                continue
            if found := self._lookalike(piece, mask):
                lookalikes |= found
                reason = f"{self._quote(found)} is highlighted at another place than {name}."
                objections.append(Objection(Flag.ELSEWHERE, reason, count(piece) + count(found)))
            else:
                extent = "Most" if count(mask & piece) else "All"
                objections.append(Objection(Flag.PIECE, f"{extent} of {name} is missing."))
        for predicate in demand.regions:
            if predicate != OUTSIDE and 2 * count(mask & self.masks[predicate]) > count(self.masks[predicate]):
                objections.append(Objection(Flag.PIECE, f"Most of forbidden region {predicate.number} is highlighted."))
        return objections, lookalikes

    def _lookalike(self, piece: Mask, mask: Mask) -> Mask:
        passage = self.passage
        places = passage.letter_places(mask & ~piece)
        wanted = "".join(passage.letters[place] for place in passage.letter_places(piece))
        given = "".join(passage.letters[place] for place in places)
        found = fuzz.partial_ratio_alignment(wanted, given) if given else None
        if not found or Indel.normalized_distance(wanted, given[found.dest_start : found.dest_end]) > _SAME_WORDS:
            return 0
        return mask & between(passage.owners[places[found.dest_start]], passage.owners[places[found.dest_end - 1]] + 1)

    def _align(self, mask: Mask, true: Mask, known: Mask) -> Alignment:
        """By place, which is surer than by letters."""
        passage = self.passage
        counted = known if self._rubric.keep else passage.meaningful
        steps = {
            AlignmentStep.SAME: mask & true,
            AlignmentStep.OMISSION: true & ~mask,
            AlignmentStep.INSERTION: mask & ~true,
        }
        marked = sorted((first, last, step) for step, own in steps.items() for first, last in runs(own))
        segments: list[Segment] = []
        for number, (first, last, step) in enumerate(marked):
            if number and first > marked[number - 1][1]:
                segments.append(GAP)
            is_slip = between(first, last) & counted
            segments.append(Segment(step if is_slip else AlignmentStep.SAME, "".join(passage.graphemes[first:last])))
        return joined(segments)

    def _quote(self, mask: Mask) -> str:
        return f"“{shortened(self.passage.quote(mask), 80)}”"
