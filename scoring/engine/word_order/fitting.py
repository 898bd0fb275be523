"""Fits the test of word order on an item's responses. It needs no scores."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from hashlib import sha256
from math import ceil, floor
from typing import NamedTuple

from scoring.engine.reading.reader import Reading, read_many
from scoring.engine.rubric import Rubric
from scoring.engine.word_order.judge import Weigher, measure
from scoring.engine.word_order.stored import LanguageOrder, WordOrder, write_weights
from scoring.engine.word_order.topic import FULL_WEIGHT
from scoring.engine.word_order.topic_fitting import fit_topic
from scoring.engine.word_order.weights import fit_weights
from scoring.engine.word_order.words import Piece, WordKinds, language_code, pieces_of, word_kinds

FEWEST_STUDENTS = 20
"""In a language with fewer, scrambled words are not recognised."""
FEWEST_RESPONSES = 10
"""With fewer in all, nobody can tell whether the item asks for a list. With fewer in a language, it has no topic."""
_MOST_RESPONSES = 2000
_MOST_CHARACTERS = 400_000
_FOLDS = 4
_FOR_LENGTH = 25
_NEGATIVE_FACTOR = 2
_HIGHEST_LIMIT = -10
_CAUTION = 1100
"""Divided by the number of responses, it lowers the limit where few of them have shown how students write."""
_LIMIT_SHARE = 0.01
"""The share of the item's own responses that may lie beyond each limit on lists."""
_SCRAMBLED_SHARE = 0.005
_HARMLESS_LIST = 4
_HARMLESS_UNWEIGHED_LIST = 7
_MOST_WEIGHTS = 3000
_MOST_WEIGHTS_IN_ALL = 15_000


class _Text(NamedTuple):
    reading: Reading
    pieces: list[Piece]
    copies: int = 1
    """How many responses have the same words."""


_Written = list[_Text]
"""One student's responses."""


def fit_word_order(
    responses: Iterable[tuple[str, str]],
    students: Iterable[Hashable] | None = None,
    model_answers: Mapping[str, Sequence[str]] | None = None,
    prompts: Mapping[str, str] | None = None,
) -> WordOrder | None:
    """Fits it on texts with their languages, in any order. There is none if they are too few.

    `students` names the writer of each, if some wrote several. Equal texts count as one, since they may be copies.
    `model_answers`, by language, always pass. No word of the `prompts` is strange.
    """
    texts = list(responses)
    writers = [None] * len(texts) if students is None else list(students)
    by_language: dict[str, list[tuple[str, str, Hashable]]] = defaultdict(list)
    for (text, language), writer in zip(texts, writers, strict=True):
        by_language[language_code(language)].append((text, language, text if writer in (None, "") else writer))
    if len(texts) < FEWEST_RESPONSES:
        return None
    most_weights = min(_MOST_WEIGHTS, _MOST_WEIGHTS_IN_ALL // len(by_language))
    languages = {}
    unweighed = []
    models = _read_model_answers(model_answers or {})
    for code, rows in sorted(by_language.items()):
        written = _read(rows)
        kinds = word_kinds(code)
        unweighed += [measure(text.pieces, kinds, None) for student in written for text in student]
        if len(written) >= FEWEST_STUDENTS:
            languages[code] = _fit_language(written, models[code], kinds, most_weights)
        if kinds.small and written and len(rows) >= FEWEST_RESPONSES:
            languages[code] = _with_topic(languages.get(code, LanguageOrder()), written, models[code], prompts or {})
    allowed = [measure(text.pieces, word_kinds(code), None) for code, answers in models.items() for text in answers]
    return WordOrder(
        longest_list=_list_limit(
            [found.listed_words for found in unweighed],
            max([_HARMLESS_UNWEIGHED_LIST, *(found.listed_words for found in allowed)]),
        ),
        most_numbers=_list_limit(
            [found.listed_numbers for found in unweighed],
            max([_HARMLESS_LIST, *(found.listed_numbers for found in allowed)]),
        ),
        languages=languages,
    )


def with_word_order(rubric: Rubric, order: WordOrder | None) -> Rubric:
    """With this test in place of any that it has, unless its author has turned the test off. Its pins still pass."""
    own = rubric.word_order or WordOrder()
    if order and own.pinned:
        order = order.model_copy(update={"pinned": tuple(sorted({*own.pinned, *order.pinned}))})
    return rubric.model_copy(update={"word_order": WordOrder(off=True) if own.off else order})


def _read_model_answers(model_answers: Mapping[str, Sequence[str]]) -> dict[str, list[_Text]]:
    by_language = defaultdict(list)
    for reading in read_many([(text, language) for language, texts in model_answers.items() for text in texts]):
        if isinstance(reading, Reading):
            by_language[language_code(reading.lexicon.tag)].append(_Text(reading, pieces_of(reading)))
    return by_language


def _read(rows: list[tuple[str, str, Hashable]]) -> list[_Written]:
    """A sample that is bounded, and that the order of the rows does not change."""
    sample: dict[tuple[str, str], Hashable] = {}
    characters = 0
    for text, language, writer in sorted(rows, key=lambda row: (_scattered(row[0]), row[1], str(row[2]))):
        if len(sample) < _MOST_RESPONSES and characters < _MOST_CHARACTERS and (text, language) not in sample:
            sample[text, language] = writer
            characters += len(text)
    counts = Counter((text, language) for text, language, _ in rows)
    first: dict[tuple[str, ...], tuple[Hashable, Reading]] = {}
    copies: Counter[tuple[str, ...]] = Counter()
    for (key, writer), reading in zip(sample.items(), read_many(list(sample)), strict=True):
        if isinstance(reading, Reading) and (terms := tuple(lexeme.term for lexeme in reading.lexemes if lexeme.term)):
            first.setdefault(terms, (writer, reading))
            copies[terms] += counts[key]
    students: dict[Hashable, _Written] = defaultdict(list)
    for terms, (writer, reading) in first.items():
        students[writer].append(_Text(reading, pieces_of(reading), copies[terms]))
    return list(students.values())


def _scattered(text: str) -> bytes:
    return sha256(text.encode(errors="replace")).digest()


def _fit_language(
    students: Sequence[_Written], models: list[_Text], kinds: WordKinds, most_weights: int
) -> LanguageOrder:
    """Its limits are set on responses that the weights have not seen, so that they hold for new ones."""
    written = [[text.pieces for text in texts] for texts in students]
    unseen = []
    for fold in range(_FOLDS):
        others = [responses for at, responses in enumerate(written) if at % _FOLDS != fold]
        weigh = Weigher(fit_weights(others, kinds, most_weights), kinds, _NEGATIVE_FACTOR)
        unseen += [measure(pieces, kinds, weigh) for responses in written[fold::_FOLDS] for pieces in responses]
    weights = sorted(found.weight_for(_FOR_LENGTH) for found in unseen)
    lowest = min(weights[ceil(_SCRAMBLED_SHARE * len(weights))], _HIGHEST_LIMIT - _CAUTION / len(weights))
    fitted = fit_weights(written, kinds, most_weights)
    allowed = [measure(text.pieces, kinds, Weigher(fitted, kinds, _NEGATIVE_FACTOR)) for text in models]
    harmless = max([_HARMLESS_LIST, *(found.listed_words for found in allowed)])
    return LanguageOrder(
        lowest=floor(min([lowest, *(found.weight_for(_FOR_LENGTH) for found in allowed)])),
        for_length=_FOR_LENGTH,
        negative_factor=_NEGATIVE_FACTOR,
        longest_list=_list_limit([found.listed_words for found in unseen], harmless),
        after={word: write_weights(after) for word, after in fitted.items()},
    )


def _with_topic(
    order: LanguageOrder, students: Sequence[_Written], models: list[_Text], prompts: Mapping[str, str]
) -> LanguageOrder:
    readings = [[(text.reading, text.copies) for text in texts] for texts in students]
    weights, most_strange = fit_topic(readings, [text.reading for text in models], prompts.values())
    lighter = {stem: weight for stem, weight in sorted(weights.known.items()) if weight < FULL_WEIGHT}
    topic = {
        "most_strange": most_strange,
        "strange_weight": weights.strange,
        "everyday_weight": weights.everyday,
        "topic": " ".join(sorted(weights.known)),
        "topic_weights": write_weights(lighter) or None,
    }
    return order.model_copy(update=topic)


def _list_limit(lengths: list[int], harmless: int) -> int:
    """Where real responses are lists, the limit lies beyond them."""
    longest = sorted(lengths, reverse=True)[ceil(_LIMIT_SHARE * len(lengths))] if len(lengths) > 1 else 0
    return max(longest + longest // 4, harmless)
