"""Signs that a response should not be trusted to rules alone. Any credit for one that has them is withheld."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Final, NamedTuple

from scoring.engine.cache import BoundedCache
from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.reading.arithmetic import value_of
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import Lexeme, LexemeKind
from scoring.engine.reading.vocabulary import fold
from scoring.engine.rubric import Rubric
from scoring.engine.rule_kinds import EquivalentRule, MathRule, MinWordsRule, NearRule, ValueRule
from scoring.engine.rules.checks import is_usable
from scoring.engine.rules.denials import has_negation
from scoring.engine.rules.equality.collections import solutions_of
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.hedges import may_be_same, result_of, stated_math
from scoring.engine.spreadsheet_damage import forms_sought, is_damaged

_BETWEEN_GUESSES: Final = re.compile(r"[,.]*|[,!.]*r+[^.]{0,3}")
_MAY_OFFER: Final = re.compile(r"r[^ncf1d.]{0,4}+[ncf1d]")
_MAY_LIST: Final = re.compile(r"[^ncf]{0,5}+(?:[ncf][,.ushv]*+){4}")
_LIST_OF_WORDS: Final = re.compile(r"[wjpu](?:,[wjpu]){3,}[.!]+")
_OPTION_IN_WORDS: Final = re.compile(r"[^\W\d]+(?:[ '’-][^\W\d]+)?[,;.]?")
_LABEL: Final = re.compile(
    r"(?<!\S)\(?([a-h1-9]|i{2,3}|iv|i)(?:\)|[.:](?=\s))|^ *([-•*]) ", re.IGNORECASE | re.MULTILINE
)
_MAY_HAVE_LABELS: Final = re.compile(r"[).:](?<=[bB2iI].).*?[cC3iI][).:]")
"""It only saves time: a list has a second and a third label."""
_LABEL_ORDERS: Final = (list("abcdefgh"), list("123456789"), ["i", "ii", "iii", "iv"])
_FEWEST_OFFERED: Final = 3
_FEWEST_LISTED: Final = 4
_MOST_OTHER_WORDS: Final = 12
_FEWEST_COPIED_WORDS: Final = 5
_FEWEST_IN_A_LONG_PROMPT: Final = 12
_LONGEST_OFFER: Final = 30
_LONGEST_LABELLED_LIST: Final = 60
_MOST_WORDS_IN_AN_OPTION: Final = 3
_Pairs = set[tuple[str, str]]


def _lists_guesses(reading: Reading, wanted: frozenset[float]) -> bool:
    """Several different numbers offered as the answer: "48 or 50", or "46, 47, 48, 49, 50" and little else.

    They are no guesses if the rubric looks for every one, as it does for the factors of 12.
    """
    if not (_MAY_OFFER.search(reading.kinds) or _MAY_LIST.match(reading.kinds)):
        return False
    numbers = [
        (start + each.node.first, start + each.node.last, _offered(each.node)) for start, each in reading.statements()
    ]
    lists = [numbers[:1]]
    for (_, last, before), entry in pairwise(numbers):
        if before.is_literal and entry[2].is_literal and _BETWEEN_GUESSES.fullmatch(reading.kinds, last + 1, entry[0]):
            lists[-1].append(entry)
        else:
            lists.append([entry])
    negations = reading.lexicon.vocabulary.negations
    for entries in lists:
        if len(entries) < 2 or all(value_of(node) in wanted for *_, node in entries):
            continue
        first, last = entries[0][0], entries[-1][1]
        values = 1 + sum([not may_be_same(before[2], entry[2]) for before, entry in pairwise(entries)])
        if LexemeKind.ALTERNATIVE not in reading.kinds[first:last] or "=" in (
            lexeme.word for lexeme in reading.lexemes[first:last]
        ):
            is_guessing = values >= _FEWEST_LISTED and len(lists) == 1 and (first <= 1 or _is_called_answer(reading))
        else:
            is_the_point = len(reading.kinds) - (last - first) <= _MOST_OTHER_WORDS
            is_many = values >= _FEWEST_OFFERED and (
                is_the_point or reading.kinds.count(LexemeKind.ALTERNATIVE, first, last) > 1
            )
            is_guessing = is_many or (values > 1 and len(lists) == 1 and is_the_point)
        if is_guessing and negations.isdisjoint(lexeme.word for lexeme in reading.lexemes[max(first - 4, 0) : first]):
            return True
    return False


def _repeats_an_offer(reading: Reading, wanted: frozenset[float]) -> bool:
    """As in "12? 24? 48?" and "it could be 12 it could be 24 it could be 48"."""
    if reading.kinds.count(LexemeKind.NUMBER) < _FEWEST_OFFERED or len(reading.kinds) > _LONGEST_OFFER:
        return False
    if not all(statement.node.is_literal for _, statement in reading.statements()):
        return False
    stated, words = stated_math(reading), reading.lexicon.vocabulary.denial
    between = {tuple([word.word for word in reading.lexemes[one.end : other.first]]) for one, other in pairwise(stated)}
    if len(between) != 1:
        return False
    frame = set(between.pop()) - {".", ","}
    is_small = not frame - words.light - words.subjects - words.copulas
    is_offer = frame == {"?"} or (is_small and not frame.isdisjoint(words.copulas))
    values = {value_of(math.node) for math in stated} if is_offer else set()
    return len(values) >= _FEWEST_OFFERED and None not in values and not values <= wanted


def _labelled_entries(text: str) -> list[str]:
    """What follows each label of a list such as "a) 12 b) 24", or each bullet. Empty if there is no such list."""
    labels = list(_LABEL.finditer(text))
    names = [(label[1] or label[2]).lower() for label in labels]
    if not (any(names == order[: len(names)] for order in _LABEL_ORDERS) or all(label[2] for label in labels)):
        return []
    ends = [*[label.start() for label in labels[1:]], len(text)]
    return [text[label.end() : end] for label, end in zip(labels, ends, strict=False)]


def _are_numeric_options(entries: list[str], language: str, wanted: frozenset[float]) -> bool:
    """As in "a) 12 b) 24 c) 48". They answer the parts of a question if the rubric has a number for each."""
    values = {_lone_value(entry, language) for entry in entries}
    answers_parts = values <= wanted or (len(wanted) >= len(entries) and len(values & wanted) > 1)
    return None not in values and len(values) >= _FEWEST_OFFERED and not answers_parts


def _are_too_many_words(entries: list[str], wanted: int) -> bool:
    """As in "a) acute b) obtuse c) right" and "acute, obtuse, right, reflex", if fewer things are `wanted`."""
    options = {entry.strip().lower() for entry in entries}
    return len(options) >= max(_FEWEST_OFFERED, wanted + 1) and all(map(_OPTION_IN_WORDS.fullmatch, options))


def _lone_value(text: str, language: str) -> float | None:
    """The value of a text that states one number and little else."""
    try:
        reading = Reading(text, language)
    except UnscorableError:
        return None
    nodes = [_offered(math.node) for math in stated_math(reading)]
    is_short = sum([lexeme.is_word for lexeme in reading.lexemes]) <= _MOST_WORDS_IN_AN_OPTION
    return value_of(nodes[0]) if is_short and len(nodes) == 1 and nodes[0].is_literal else None


def _has_parts(prompt: str, language: str) -> bool:
    """Whether a prompt asks several labelled questions. The options of a multiple choice are none."""
    entries = _labelled_entries(prompt)
    is_choice_of_words = _are_too_many_words(entries, 0) and "?" in prompt
    return (
        len(entries) > 1
        and not is_choice_of_words
        and all(_lone_value(entry, language) is None for entry in entries[:-1])
    )


def _is_only_a_choice(reading: Reading) -> bool:
    """As in "acute or obtuse" and "it is 2x+3 or 2x+6". A choice of numbers is for `_lists_guesses`."""
    if LexemeKind.ALTERNATIVE not in reading.kinds or len(reading.kinds) > _LONGEST_OFFER:
        return False
    vocabulary, stated = reading.lexicon.vocabulary, stated_math(reading)
    small = vocabulary.denial.light | vocabulary.denial.subjects | vocabulary.denial.copulas | vocabulary.denial.beliefs
    in_math = {at for math in stated for at in range(math.first, math.end)}
    choices = [0]
    for at, lexeme in enumerate(reading.lexemes):
        if lexeme.kind == LexemeKind.ALTERNATIVE and at not in in_math:
            choices.append(0)
        elif lexeme.is_word and lexeme.word not in small and at not in in_math:
            choices[-1] += 1
    if not stated:
        sizes = list(filter(None, choices))
        return len(sizes) > 1 and max(sizes) <= 2 and not has_negation(reading.lexemes, reading.lexicon)
    point: BoundedCache[str, float] = BoundedCache(lambda name: 1 + ord(name[0]) / 97, size=100)
    values = {round(value_of(math.node, point) or 0, 6) for math in stated}
    is_algebra = all(math.node.op != Op.RELATION and value_of(math.node) is None for math in stated)
    return is_algebra and len(values) > 1 and len(choices) >= len(stated) and not any(choices)


def _offers_words(reading: Reading, related: frozenset[str]) -> bool:
    """As in "acute/obtuse" and "acute? obtuse?". It is no guess if one rule has `related` the words, as mass/volume."""
    text = reading.plain.text
    if len(reading.kinds) > _LONGEST_OFFER or not ("/" in text or text.count("?") > 1):
        return False
    if reading.statements():
        return False
    words, mark = reading.lexicon.vocabulary.denial, "/" if "/" in text else "?"
    small = words.light | words.subjects | words.copulas | words.beliefs | reading.lexicon.vocabulary.alternatives
    options: list[list[Lexeme]] = [[]]
    for lexeme in reading.lexemes:
        if lexeme.word == mark:
            options.append([])
        elif lexeme.is_word and lexeme.word not in small:
            options[-1].append(lexeme)
    if mark == "?" and options[-1]:
        return False  # A question, and then its answer.
    options = [option for option in options if option]
    if len(options) < 2 or max(map(len, options)) > 2 or has_negation(reading.lexemes, reading.lexicon):
        return False
    one, other = options[0][-1], options[1][0]
    return one.term != other.term and not (other.units or {one.word, other.word} <= related)


def _offered(node: Node) -> Node:
    """The 3 of x=3."""
    return node.args[1] if node.text == "=" and node.args[0].op == Op.VARIABLE else node


def _is_called_answer(reading: Reading) -> bool:
    return any(lexeme.word in reading.lexicon.vocabulary.answer_words for lexeme in reading.lexemes)


class _PromptCopies:
    """Recognises a response that is mostly a prompt's own words in their own order, or that holds a whole prompt."""

    def __init__(self, prompts: Iterable[tuple[str, str]]) -> None:
        self._prompts: list[_Pairs] = []
        self._questions: list[_Pairs] = []
        self._terms = {""}
        for language, prompt in prompts:
            try:
                reading = Reading(prompt, language)
            except UnscorableError:
                continue  # A prompt that cannot be read cannot be recognised either.
            self._prompts.append(set(pairwise(_terms(reading.lexemes))))
            self._terms.update(_terms(reading.lexemes))
            for sentence in reading.sentences():
                if reading.lexemes[sentence.stop].word == "?":
                    self._questions.append(set(pairwise(_terms(reading.lexemes[sentence.start : sentence.stop]))))
        self._shortest = min([len(pairs) for pairs in self._prompts], default=0)

    def copied_by(self, reading: Reading) -> bool:
        if not self._prompts:
            return False
        shared = sum(lexeme.term in self._terms for lexeme in reading.lexemes)
        if shared < 0.8 * min(len(reading.lexemes), self._shortest):
            return False
        written = list(pairwise(_terms(reading.lexemes)))
        if len(written) < _FEWEST_COPIED_WORDS:
            return False
        for prompt in self._prompts:
            copied = len(prompt.intersection(written)) / max(len(prompt), 1)
            if copied >= 0.9 and len(prompt) >= _FEWEST_IN_A_LONG_PROMPT:
                return True  # Whatever follows, the rules would be met in the copy.
            is_question = any(question <= set(written) for question in self._questions if question)
            if sum(pair in prompt for pair in written) >= 0.85 * len(written) and (copied >= 0.4 or is_question):
                return True
        return False


class FlagBasis(NamedTuple):
    """All of a rubric that its flags depend on."""

    prompts: tuple[tuple[str, str], ...] = ()
    numbers: frozenset[float] = frozenset()
    """Those that its positive evidence looks for."""
    forms: frozenset[str] = frozenset()
    """The forms of dates and times that its rules look for."""
    word_groups: int = 0
    """How many groups of its positive evidence look for words."""
    related: frozenset[str] = frozenset()
    """The words of those of its rules that may look for a quotient, such as "mass/volume"."""


def flag_basis(rubric: Rubric) -> FlagBasis:
    numbers: set[float | None] = set()
    word_groups = set()
    related: set[str] = set()
    for path, rule in rubric.rules():
        if rule.placeholders and isinstance(rule, MathRule | ValueRule | EquivalentRule):
            continue  # Its numbers are not known until it is filled in.
        if "positive_evidence" in path and not isinstance(rule, MathRule | ValueRule | EquivalentRule | MinWordsRule):
            word_groups.add(path[:-1])
            if isinstance(rule, NearRule) or "/" in rule.model_dump_json():
                related.update(re.findall(r"\w+", fold(rule.model_dump_json(exclude_defaults=True))))
        if isinstance(rule, MathRule | ValueRule) and "positive_evidence" in path and is_usable(rule):
            node = parse_formula(rule.math if isinstance(rule, MathRule) else rule.value).node
            numbers.add(value_of(result_of(node)) if _offered(node).is_literal and not rule.negated else None)
        if isinstance(rule, EquivalentRule) and "positive_evidence" in path and is_usable(rule) and not rule.negated:
            solutions = solutions_of(parse_formula(rule.equivalent).node)
            numbers.update([value_of(member) for member in solutions.members] if solutions else [])
    wanted = frozenset([number for number in numbers if number is not None])
    forms = forms_sought(" ".join([rule.model_dump_json() for _, rule in rubric.rules()]))
    return FlagBasis(tuple(rubric.prompts.items()), wanted, forms, len(word_groups), frozenset(related))


class ReviewFlags:
    def __init__(self, basis: FlagBasis) -> None:
        self._prompts = _PromptCopies(basis.prompts)
        self._numbers = basis.numbers
        self._forms = basis.forms
        self._word_groups = basis.word_groups
        self._related = basis.related
        self._has_parts = any(_has_parts(prompt, language) for language, prompt in basis.prompts)

    def of(self, reading: Reading, *, with_guesses: bool = True) -> tuple[Flag, ...]:
        if not reading.stretches and reading.is_blank:
            return (Flag.BLANK,)
        if is_damaged(reading.plain.original, self._forms):
            return (Flag.SPREADSHEET,)
        flags = (Flag.GUESSES,) if with_guesses and self._is_guessing(reading) else ()
        return (*flags, Flag.COPIED_PROMPT) if self._prompts.copied_by(reading) else flags

    def _is_guessing(self, reading: Reading) -> bool:
        return (
            _lists_guesses(reading, self._numbers)
            or _repeats_an_offer(reading, self._numbers)
            or _is_only_a_choice(reading)
            or _offers_words(reading, self._related)
            or self._lists_too_many(reading)
        )

    def _lists_too_many(self, reading: Reading) -> bool:
        """Whether it is a list of more answers than the prompt and the rubric ask for."""
        if self._has_parts or len(reading.kinds) > _LONGEST_LABELLED_LIST:
            return False
        if _LIST_OF_WORDS.fullmatch(reading.kinds):
            return _are_too_many_words([lexeme.word for lexeme in reading.lexemes if lexeme.is_word], self._word_groups)
        text = reading.plain.text
        entries = _labelled_entries(text) if "\n" in text or _MAY_HAVE_LABELS.search(text) else []
        return len(entries) >= _FEWEST_OFFERED and (
            _are_too_many_words(entries, self._word_groups)
            or _are_numeric_options(entries, reading.lexicon.tag, self._numbers)
        )


def _terms(lexemes: list[Lexeme]) -> list[str]:
    return [lexeme.term for lexeme in lexemes if lexeme.term]
