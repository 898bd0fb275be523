"""Responses that are read once and indexed, so that trying a rule on all of them costs little."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, reduce
from itertools import compress
from operator import or_
from time import thread_time

import numpy as np

from authoring.engine.editor.index import Mask, Shortlist, WordIndex
from authoring.engine.editor.math_index import MathIndex
from authoring.engine.editor.outcome import CorpusOutcome, HumanScores
from authoring.engine.editor.scored import ScoredResponses, meeting, needs_scorer
from scoring.engine.answer import Cells
from scoring.engine.cache import BoundedCache
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import CellPicker
from scoring.engine.flags import WITHHOLDING, Flag, UnscorableError
from scoring.engine.parts.memory import Memory, remembering
from scoring.engine.reading.reader import Reading, read_many
from scoring.engine.review_flags import FlagBasis, ReviewFlags, flag_basis
from scoring.engine.rubric import Evidence, Rubric, Trait
from scoring.engine.rule_kinds import MinWordsRule, NearRule, PhraseRule, RegexRule, Rule, TogetherRule
from scoring.engine.rules.checks import near_parts, term_parts
from scoring.engine.rules.denials import find_denials
from scoring.engine.rules.doubtful_denials import readings_that_deny_more
from scoring.engine.rules.final_answer import final_answer
from scoring.engine.rules.matcher import Matcher, count_words
from scoring.engine.rules.patterns import TIMEOUT_SECONDS, compile_pattern
from scoring.engine.scorer import Scorer
from scoring.engine.word_order.judge import WordOrderJudge
from scoring.engine.word_order.stored import WordOrder

Text = tuple[str, str]
"""A response and its language."""
_MOST_CACHED_BYTES = 40_000_000
_MOST_SCORED = 4
_MOST_ASKED = 100
_PATTERN_BATCH = 200
_MOST_WORD_ORDERS = 4
_MOST_CELL_LISTS = 8
_TOO_SLOW = "This pattern is too costly: it runs too long on these responses. Avoid a repeat inside a repeat."


class Corpus:
    """`find` gives what the matcher would. The indexes settle most responses, and the matcher is asked of the rest."""

    def __init__(
        self, texts: Sequence[Text], earlier: "Corpus | None" = None, attributes: Sequence[Mapping[str, str]] = ()
    ) -> None:
        """Readings are taken over from `earlier`. `attributes` are the responses' own columns, if they have any."""
        self.texts = texts
        self.attributes = attributes or [{}] * len(texts)
        known = {} if earlier is None else earlier._read
        new = [text for text in dict.fromkeys(texts) if text not in known]
        self._read: dict[Text, Reading | UnscorableError] = {text: known[text] for text in texts if text in known}
        self._read.update(zip(new, read_many(new), strict=True))
        self.readings = [self._read[text] for text in texts]
        self.is_read = np.array([isinstance(reading, Reading) for reading in self.readings], np.bool_)

        # Equal responses are indexed once. One that cannot be read points past the end, where nothing is found.
        self._distinct = [reading for reading in self._read.values() if isinstance(reading, Reading)]
        places = {id(reading): place for place, reading in enumerate(self._distinct)}
        self._places = np.array([places.get(id(reading), len(places)) for reading in self.readings], np.intp)
        denials = [find_denials(reading) for reading in self._distinct]
        self._has_denial = np.array(list(map(bool, denials)), np.bool_)
        answers = list(map(final_answer, self._distinct, denials))
        self._math = MathIndex(self._distinct, [answer.result for answer in answers])
        self._words = WordIndex(self._distinct, [answer.sentence for answer in answers])
        self._lengths = np.array([count_words(reading) for reading in self._distinct], np.intp)
        self._plain = [reading.plain.text for reading in self._distinct]
        self._normalised = [reading.normalised.text for reading in self._distinct]
        self._is_rewritten = np.array(list(map(str.__ne__, self._plain, self._normalised)), np.bool_)
        self._found = BoundedCache(self._find, size=_MOST_CACHED_BYTES, weigh=lambda _: len(texts) + 2000)
        self._flags: BoundedCache[FlagBasis, dict[Flag, Mask]] = BoundedCache(self._find_flags, size=50)
        self._found_by_scorer = BoundedCache(self._ask_scorer, size=_MOST_ASKED)
        self._cells: dict[tuple[tuple[str, ...], bool], list[Cells]] = {}
        self._memory: Memory = {}
        self._scored: list[ScoredResponses] = []
        self._judgements: list[tuple[WordOrder, tuple[Mask, Mask]]] = []
        self._objections: tuple[Scorer, dict[Flag, Mask]] | None = None

    def __len__(self) -> int:
        return len(self.texts)

    def reading(self, row: int) -> Reading:
        """Of a response that `is_read`."""
        return self._distinct[int(self._places[row])]

    def find(self, rule: Rule, rubric: Rubric | None = None) -> Mask:
        """The responses that have a usable rule. Raises `InputError` for a pattern that runs too long.

        `rubric` is one that the rule is to join, whose parts say which labels divide a response.
        """
        parts = rubric.parts if rubric else ()
        if not rule.is_plain or parts:
            return self._found_by_scorer[rule, parts]
        found = self._found[rule]
        if found is None:
            raise InputError(_TOO_SLOW)
        return found

    def scored(self, scorer: Scorer) -> ScoredResponses:
        """What a scorer itself makes of each response. The latest are kept, since a page of the list asks again."""
        for known in self._scored:
            if known.rubric == scorer.rubric:
                return known
        with remembering(self._memory):
            scored = ScoredResponses(scorer, self.readings, self.cells(scorer.rubric))
        self._scored = [scored, *self._scored][:_MOST_SCORED]
        return scored

    def cells(self, rubric: Rubric) -> list[Cells]:
        """For each response, those of its columns that a rubric's score depends on."""
        picker = CellPicker(rubric)
        key = (picker.columns, bool(rubric.parts))
        if (cells := self._cells.get(key)) is None:
            cells = list(map(picker.cells, self.attributes))
            self._cells = {**dict(list(self._cells.items())[-_MOST_CELL_LISTS:]), key: cells}
        return cells

    def flags(self, basis: FlagBasis) -> dict[Flag, Mask]:
        """The responses with each flag that any of them has."""
        return self._flags[basis]

    def scorable(self, basis: FlagBasis) -> Mask:
        """The responses that can be read, and that no spreadsheet seems to have changed."""
        return self.is_read & ~self.flags(basis).get(Flag.SPREADSHEET, np.zeros_like(self.is_read))

    def untrusted(self, basis: FlagBasis) -> Mask:
        """The responses whose credit is withheld."""
        return self._any_of(mask for flag, mask in self.flags(basis).items() if flag in WITHHOLDING)

    def objections(self, scorer: Scorer) -> dict[Flag, Mask]:
        """The responses that its test of word order objects to. Those that are scrambled may earn no credit."""
        if (order := scorer.rubric.word_order) is None:
            return {}
        if (latest := self._objections) and latest[0] is scorer:
            return latest[1]
        scrambled, doubtful = self._judged(order)
        unrelated = np.zeros_like(self.is_read)
        for row in np.flatnonzero(doubtful).tolist():
            unrelated[row] = Flag.UNRELATED in scorer.score_reading(self.readings[row]).flags
        self._objections = scorer, (masks := {Flag.SCRAMBLED: scrambled & ~unrelated, Flag.UNRELATED: unrelated})
        return masks

    def _judged(self, order: WordOrder) -> tuple[Mask, Mask]:
        """Those that are scrambled, and the few with a sentence about something else, on which credit may rest."""
        for known, masks in self._judgements:
            if known == order:
                return masks
        judge = WordOrderJudge(order)
        scrambled = np.array(
            [*(judge.is_scrambled(each) and not judge.is_pinned(each) for each in self._distinct), False]
        )
        doubtful = np.array([*(bool(judge.unrelated_sentences(reading)) for reading in self._distinct), False])
        masks = scrambled[self._places], doubtful[self._places]
        self._judgements = [(order, masks), *self._judgements][:_MOST_WORD_ORDERS]
        return masks

    def outcome(
        self,
        scorer: Scorer,
        labels: HumanScores,
        written: Rubric | None = None,
        find: Callable[[Rule], Mask | None] | None = None,
    ) -> CorpusOutcome:
        """What a scorer makes of every response.

        If it has only the usable part of a rubric, `written` is the whole, and `find` gives None for the rest.
        """
        rubric = scorer.rubric
        if needs_scorer(scorer):
            scored = self.scored(scorer)
            return CorpusOutcome(
                written or rubric, find or scored.find, labels, scored.scorable, scored.untrusted, rubric
            )
        basis = flag_basis(rubric)
        untrusted = self.untrusted(basis) | self._any_of(self.objections(scorer).values())
        scorable = self.scorable(basis) & ~self.ambiguous(scorer)
        return CorpusOutcome(written or rubric, find or self.find, labels, scorable, untrusted, rubric)

    def ambiguous(self, scorer: Scorer) -> Mask:
        """The responses that get no score, because a second reading of them would score otherwise."""
        mask = np.zeros_like(self.is_read)
        for row in self._with_other_readings:
            mask[row] = Flag.AMBIGUOUS in scorer.score_reading(self.readings[row]).flags
        return mask

    @cached_property
    def _with_other_readings(self) -> list[int]:
        readable = ((row, read) for row, read in enumerate(self.readings) if isinstance(read, Reading))
        return [row for row, read in readable if read.other_readings() or readings_that_deny_more(read)]

    def search(self, words: str) -> Mask:
        """The responses that hold some text, as it was written or with its math in symbols."""
        wanted = words.casefold()
        return np.array([wanted in text for text in self._searchable], np.bool_)

    @cached_property
    def _searchable(self) -> list[str]:
        return [
            (f"{reading.plain.text}\n{reading.normalised.text}" if isinstance(reading, Reading) else text).casefold()
            for (text, _), reading in zip(self.texts, self.readings, strict=True)
        ]

    def _find(self, rule: Rule) -> Mask | None:
        try:
            found, maybe = self._minding_denials(rule)
            if len(doubtful := np.flatnonzero(maybe & ~found)):
                matcher, found = Matcher([rule]), found.copy()
                found[doubtful] = [bool(matcher.find(self._distinct[place])) for place in doubtful.tolist()]
        except (TimeoutError, MemoryError, UnscorableError):
            return None
        return np.append(found, False)[self._places]

    def _ask_scorer(self, rule_and_parts: tuple[Rule, tuple[str, ...]]) -> Mask:
        rule, parts = rule_and_parts
        naming_parts = (MinWordsRule(min_words=1, part=part) for part in parts)
        trait = Trait(name="Rule", positive_evidence=(Evidence(equations=((rule, *naming_parts),)),))
        rubric = Rubric(traits=(trait,))
        with remembering(self._memory):
            return meeting(rule, rubric, self.readings, self.cells(rubric))

    def _minding_denials(self, rule: Rule) -> Shortlist:
        """The indexes know nothing of denials, so the matcher is asked of the responses that have any."""
        if isinstance(rule, MinWordsRule | RegexRule):
            return self._shortlist(rule)
        if rule.negated:
            anywhere = np.any(self._shortlist(rule.model_copy(update={"final": False})), axis=0)
            return Shortlist(np.zeros_like(self._has_denial), anywhere & self._has_denial)
        sure, maybe = self._shortlist(rule)
        return Shortlist(sure & ~self._has_denial, maybe | sure)

    def _shortlist(self, rule: Rule) -> Shortlist:
        nobody = np.zeros(len(self._distinct), np.bool_)
        match rule:
            case MinWordsRule():
                return Shortlist(self._lengths >= rule.min_words, nobody)
            case PhraseRule():
                return self._words.shortlist(rule)
            case NearRule():
                parts = [np.any(self._shortlist(part), axis=0) for part in near_parts(rule)]
                return Shortlist(nobody, np.all(parts, axis=0))
            case TogetherRule():
                terms = [[self._shortlist(part) for part in term] for term in term_parts(rule)]
                return Shortlist(nobody, np.all([np.any(term, axis=(0, 1)) for term in terms], axis=0))
            case RegexRule():
                found = _search(rule.regex, self._plain)
                again = self._is_rewritten & ~found
                found[again] = _search(rule.regex, list(compress(self._normalised, again.tolist())))
                return Shortlist(nobody, found) if rule.final else Shortlist(found, nobody)
        return self._math.shortlist(rule)

    def _find_flags(self, basis: FlagBasis) -> dict[Flag, Mask]:
        """A rubric's rules only ever take flags away, so an edit looks again at the few responses that have any."""
        without_rules = FlagBasis(basis.prompts)
        rows: Iterable[int] = range(len(self))
        if basis != without_rules:
            rows = np.flatnonzero(self._any_of(self._flags[without_rules].values())).tolist()
        review = ReviewFlags(basis)
        masks: dict[Flag, Mask] = defaultdict(lambda: np.zeros_like(self.is_read))
        for row in rows:
            reading = self.readings[row]
            for flag in review.of(reading) if isinstance(reading, Reading) else (reading.flag,):
                masks[flag][row] = True
        return {flag: masks[flag] for flag in Flag if flag in masks}

    def _any_of(self, masks: Iterable[Mask]) -> Mask:
        return reduce(or_, masks, np.zeros_like(self.is_read))


def _search(source: str, texts: Sequence[str]) -> Mask:
    """Gives up on a pattern that is slow throughout, as well as on one that hangs."""
    search, found = compile_pattern(source).search, []
    for start in range(0, len(texts), _PATTERN_BATCH):
        deadline = thread_time() + TIMEOUT_SECONDS
        batch = texts[start : start + _PATTERN_BATCH]
        # The timeout goes by position, because a keyword costs more here than most searches do.
        found += [bool(search(text, None, None, False, False, TIMEOUT_SECONDS)) for text in batch]
        if thread_time() > deadline:
            raise TimeoutError
    return np.array(found, np.bool_)
