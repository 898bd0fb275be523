"""The one matcher. Live highlights, batch scores and the learner's bit vectors all come from it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter

import regex

from scoring.engine.answer import Cells
from scoring.engine.cache import BoundedCache
from scoring.engine.filling.search import Finder, PassageSearch
from scoring.engine.parts.division import Division, divide
from scoring.engine.reading.expressions import Op
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.stretches import Stretch, stretch_cache
from scoring.engine.reading.tokens import LexemeKind
from scoring.engine.rubric import parts_named
from scoring.engine.rule_kinds import (
    EquivalentRule,
    Locatable,
    MathRule,
    MinWordsRule,
    NearRule,
    PhraseRule,
    RegexRule,
    Rule,
    TogetherRule,
    ValueRule,
)
from scoring.engine.rules.checks import check_rule, near_parts, term_parts
from scoring.engine.rules.denials import Denials, denying_word, find_denials, has_denial
from scoring.engine.rules.equivalence import Equivalence
from scoring.engine.rules.final_answer import FinalAnswer, final_answer
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.found import Found, Matches
from scoring.engine.rules.patterns import compile_pattern, find_pattern
from scoring.engine.rules.phrases import PhraseIndex
from scoring.engine.rules.structure import Hit, StructureIndex
from scoring.engine.rules.together import TogetherIndex
from scoring.engine.rules.values import ValueIndex, names_thing, parse_target
from scoring.engine.spans import Span

_Places = dict[int, list[tuple[int, int]]]
"""Like `Matches`, but as first and last lexemes."""
_last = itemgetter(1)


class Matcher:
    """Finds many rules at once. A rule given as None keeps its place and is never found.

    `parts` are those of the whole rubric, where these are only some of its rules.
    """

    def __init__(self, rules: Sequence[Rule | None], *, parts: Sequence[str] = ()) -> None:
        self._search: PassageSearch | None = None
        self._part_names = parts
        given = [rule for rule in rules if rule is not None]
        for given_rule in given:
            check_rule(given_rule)
        if parts or not all(rule.is_plain for rule in given):
            self._part_names = parts or parts_named(given)
            self._search = PassageSearch(rules, _finder_for)
            rules = []
        self._count = len(rules)
        self._structures = StructureIndex()
        self._values = ValueIndex()
        self._equivalences: list[tuple[int, Equivalence]] = []
        self._phrases: dict[int, PhraseRule] = {}
        self._patterns: list[tuple[int, regex.Pattern[str]]] = []
        self._lengths: list[tuple[int, int]] = []
        self._things: dict[int, str] = {}
        self._nears: dict[int, list[tuple[int, list[int], int]]] = defaultdict(list)
        self._togethers = TogetherIndex()
        self._parts: dict[Rule, int] = {}
        self._finals = {
            # What is denied is never the final answer itself, so a negated rule must only be in its sentence.
            number: isinstance(rule, MathRule | ValueRule | EquivalentRule) and not rule.negated
            for number, rule in enumerate(rules)
            if isinstance(rule, Locatable) and rule.final
        }
        """For each rule on the final answer, whether it is on the result and not on the whole sentence."""
        self._negated = {n for n, rule in enumerate(rules) if isinstance(rule, Locatable) and rule.negated}
        self._own_negations: BoundedCache[Lexicon, set[int]] = BoundedCache(self._joined_with_negation, size=256)
        self._joined: dict[int, Sequence[str]] = {}
        """The rules that are made of parts, each with the text of those."""
        for number, rule in enumerate(rules):
            if rule is not None:
                self._add(number, rule)
        self._math_hits = stretch_cache(self._find_math)
        self._phrase_indexes: BoundedCache[Lexicon, PhraseIndex] = BoundedCache(
            lambda of: PhraseIndex(self._phrases, of), size=256
        )

    def _add(self, number: int, rule: Rule) -> None:
        match rule:
            case MathRule():
                self._structures.add(number, parse_formula(rule.math))
            case ValueRule():
                target = parse_target(rule)
                self._values.add(number, target)
                if target.thing:
                    self._things[number] = target.thing
            case EquivalentRule():
                self._equivalences.append((number, Equivalence(rule.equivalent, final=rule.final)))
            case PhraseRule():
                self._phrases[number] = rule
            case RegexRule():
                self._patterns.append((number, compile_pattern(rule.regex)))
            case MinWordsRule():
                self._lengths.append((number, rule.min_words))
            case NearRule():
                first, *rest = (self._part(part) for part in near_parts(rule))
                self._nears[first].append((number, rest, rule.within))
                self._joined[number] = rule.near
            case TogetherRule():
                terms = [tuple([self._part(part) for part in term]) for term in term_parts(rule)]
                self._togethers.add(number, terms, rule.within)
                self._joined[number] = [term[0] for term in rule.together]

    def _part(self, part: Rule) -> int:
        if part not in self._parts:
            self._parts[part] = self._count + len(self._parts)
            self._add(self._parts[part], part)
        return self._parts[part]

    def find(self, reading: Reading, cells: Cells = ()) -> Matches:
        """The rules that a response meets. Raises `UnscorableError` if a pattern times out, or a cell is unusable."""
        return self.find_all(reading, cells).matches

    def find_in(self, division: Division, cells: Cells) -> Found:
        """The same as `find_all`, for a response that is divided already."""
        return self._search.find(division, cells) if self._search else self.find_all(division.whole.reading)

    def find_all(self, reading: Reading, cells: Cells = ()) -> Found:
        """The same as `find`, with the rules that it would meet but for a denial."""
        if self._search:
            return self._search.find(divide(reading, self._part_names, cells), cells)
        places: _Places = self._phrase_indexes[reading.lexicon].places(reading.lexemes) if self._phrases else {}
        for start, stretch in reading.stretches:
            for rule, first, last in self._math_hits[stretch]:
                if rule in places:
                    places[rule].append((start + first, start + last))
                else:
                    places[rule] = [(start + first, start + last)]
        for rule, equivalence in self._equivalences:
            is_in_doubt = equivalence.takes_unsolved and rule in places
            if is_in_doubt and equivalence.is_solved_otherwise(reading, min(places[rule])[0]):
                del places[rule]
        for rule, thing in self._things.items():
            places[rule] = [place for place in places.get(rule, ()) if names_thing(reading, place[1], thing)]
        denials = find_denials(reading) if places or self._finals else {}
        denied: dict[int, Span] = {}
        if self._joined:
            self._join_parts(reading, places)
        if denials:
            places = self._without_denied(reading, places, denials, denied)
        elif self._negated:
            places = {rule: found for rule, found in places.items() if rule not in self._negated}
        matches = {}
        for rule, found in places.items():
            if found and rule < self._count:
                matches[rule] = [reading.span(first, last) for first, last in found]
        for rule, pattern in self._patterns:
            if spans := find_pattern(pattern, reading):
                matches[rule] = spans
        if self._lengths:
            words = count_words(reading)
            for rule, least in self._lengths:
                if words >= least:
                    matches[rule] = []
        if not any(rule in self._finals for rule in matches):
            return Found(matches, denied)
        final = final_answer(reading, denials)
        self._keep_finals(reading, final, matches)
        return Found(matches, denied, final=final)

    def _without_denied(self, reading: Reading, places: _Places, denials: Denials, denied: dict[int, Span]) -> _Places:
        """Keeps the places that are not denied, and for a negated rule those that are. Fills in `denied`."""
        kept: _Places = {}
        for rule, found in places.items():
            if rule not in self._joined:
                kept[rule] = _undenied(found, denials)
        if self._joined:
            if any(found != places[part] for part, found in kept.items() if part >= self._count):
                self._join_parts(reading, kept)
            else:
                kept = places | kept
            for rule in self._own_negations[reading.lexicon] & places.keys():
                kept[rule] = _undenied(places[rule], denials)
        for rule, found in places.items():
            if rule in self._negated:
                ends = {place[1] for place in kept.get(rule, ())}
                kept[rule] = [place for place in found if place[1] not in ends]
            elif found and not kept.get(rule) and rule < self._count:
                first, last = found[0]
                cues = [denials[at] for at in range(first, last + 1) if at in denials]
                denied[rule] = reading.span(min([first, *cues]), max([last, *cues]))
        return kept

    def _joined_with_negation(self, lexicon: Lexicon) -> set[int]:
        """Those that only a word outside them can deny, such as "not" and then "connected"."""
        parts = {number: lexicon.read(" ".join(texts)) for number, texts in self._joined.items()}
        return {number for number, lexemes in parts.items() if has_denial(lexemes, lexicon)}

    def _find_math(self, stretch: Stretch) -> list[Hit]:
        nodes = stretch.nodes
        for _, root in stretch.alternatives:
            # A second reading may regroup numbers, but it brings in none: 36m² holds no 2.
            nodes = nodes + [node for node in root.walk() if node.op != Op.NUMBER or node.unit]
        hits = self._structures.find(nodes)
        if self._equivalences or self._values:
            for root in [each.node for each in stretch.statements] + [root for _, root in stretch.alternatives]:
                if self._values:
                    hits += self._values.find(root)
                for rule, equivalence in self._equivalences:
                    hits += [(rule, first, last) for first, last in equivalence.find(root)]
        return list(dict.fromkeys(hits)) if len(hits) > 1 else hits

    def _join_parts(self, reading: Reading, places: _Places) -> None:
        places.update(self._togethers.find(reading, places))
        for part in [part for part in places if part in self._nears]:
            for rule, rest, within in self._nears[part]:
                if rest[0] in places:
                    chains = places[part]
                    for later in rest:
                        chains = _extended(chains, places.get(later, []), reading, within)
                    places[rule] = chains

    def _keep_finals(self, reading: Reading, answer: FinalAnswer, matches: Matches) -> None:
        for number in [number for number in matches if number in self._finals]:
            is_math = self._finals[number]
            kept = []
            if lexemes := answer.result if is_math else answer.sentence:
                start, end = reading.span(lexemes[0], lexemes[-1])
                for span in matches[number]:
                    if span[0] <= start and end <= span[1] if is_math else start <= span[0] < end:
                        kept.append(span)
            matches[number] = kept
            if not kept:
                del matches[number]


def _finder_for(rules: Sequence[Rule]) -> Finder:
    return Matcher(rules).find_all


def _undenied(places: list[tuple[int, int]], denials: Denials) -> list[tuple[int, int]]:
    return [place for place in places if denying_word(denials, place[0], place[1]) is None]


def count_words(reading: Reading) -> int:
    """Words and numbers. In a script without spaces, each character is one."""
    return len([lexeme for lexeme in reading.lexemes if lexeme.is_word]) + reading.kinds.count(LexemeKind.NUMBER)


def _extended(
    chains: list[tuple[int, int]], parts: list[tuple[int, int]], reading: Reading, within: int
) -> list[tuple[int, int]]:
    """Each part that has a chain ending close enough before it, joined to the nearest such chain."""
    if len(chains) > 1:
        chains = sorted(chains, key=_last)
    extended = []
    for first, last in parts:
        if nearest := bisect_left(chains, first, key=_last):
            start, end = chains[nearest - 1]
            if first - end - 1 <= within or reading.count_terms(end + 1, first) <= within:
                extended.append((start, last))
    return extended
