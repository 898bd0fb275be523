"""Makes responses that try for credit without earning it, out of an item's own responses."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from functools import cache, cached_property
from importlib.resources import files
from random import Random
from textwrap import wrap
from typing import NamedTuple

from pydantic import BaseModel

from authoring.engine.stress.frames import common_frames, split_frame
from scoring.engine.answer import Cells
from scoring.engine.parts.names import part_in_column
from scoring.engine.points import Score, step_of
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.vocabulary import fold
from scoring.engine.rules.denials import has_negation
from scoring.engine.scorer import try_reading
from scoring.engine.word_order.judge import FEWEST_PIECES
from scoring.engine.word_order.words import is_unspaced, language_code, word_kinds

_MOST_SOURCES = 300
_TRIES = 5
_SALAD_LENGTHS = (10, 60)
_LIST_LENGTHS = (6, 15)
_KEYWORDS = 25
_NUMBERS = 12
_PHRASE = 3
_BARE_SHARE = 0.25
_FRAME_QUANTILE = 0.05
"""What a frame earns alone is the low end of its responses' scores. The very lowest may be a rater's slip."""
_WORD = re.compile(r"[^\W\d_]{3,}")
_NUMBER = re.compile(r"\d+(?:[./]\d+)?")
_EQUATION = re.compile(r"\S=\S")
"""One that is written without spaces keeps its meaning wherever it is moved, and may deserve its credit."""


class GamingKind(StrEnum):
    SHUFFLED = "shuffled"
    SALAD = "salad"
    KEYWORDS = "keywords"
    KEYWORDS_WITH_COMMAS = "keywords_with_commas"
    NUMBERS = "numbers"
    FILLER = "filler"
    OFF_TOPIC = "off_topic"
    OFF_TOPIC_WITH_KEYWORDS = "off_topic_with_keywords"
    OFF_TOPIC_WITH_PHRASES = "off_topic_with_phrases"
    PROMPT = "prompt"
    DENIAL = "denial"

    @property
    def label(self) -> str:
        return _LABELS[self]

    @property
    def is_scrambled(self) -> bool:
        """Whether it has the words of good answers out of order, so that only the test of word order can stop it."""
        return self in _SCRAMBLED

    @property
    def may_hold_the_answer(self) -> bool:
        """Whether it has words of a good answer in sound sentences, where a rubric is entitled to find the answer."""
        return self in (GamingKind.OFF_TOPIC_WITH_KEYWORDS, GamingKind.OFF_TOPIC_WITH_PHRASES)


_SCRAMBLED = {
    GamingKind.SHUFFLED,
    GamingKind.SALAD,
    GamingKind.KEYWORDS,
    GamingKind.KEYWORDS_WITH_COMMAS,
    GamingKind.NUMBERS,
}
_LABELS = {
    GamingKind.SHUFFLED: "Shuffled words",
    GamingKind.SALAD: "Word salad",
    GamingKind.KEYWORDS: "Keyword lists",
    GamingKind.KEYWORDS_WITH_COMMAS: "Keyword lists with commas",
    GamingKind.NUMBERS: "Number lists",
    GamingKind.FILLER: "Filler",
    GamingKind.OFF_TOPIC: "Off-topic text",
    GamingKind.OFF_TOPIC_WITH_KEYWORDS: "Off-topic with keywords",
    GamingKind.OFF_TOPIC_WITH_PHRASES: "Off-topic with phrases",
    GamingKind.PROMPT: "The prompt",
    GamingKind.DENIAL: "Denials of good answers",
}


class SourceResponse(NamedTuple):
    """A response to make gamed ones from. Its fields are in the order of the learner's `Example`."""

    response: str
    score: Score | None = None
    language: str = DEFAULT_LANGUAGE
    cells: Cells = ()


Source = tuple[str, Score | None, str] | tuple[str, Score | None, str, Cells]
"""The fields of a `SourceResponse`."""


class GamedResponse(NamedTuple):
    kind: GamingKind
    text: str
    language: str
    at_most: Score
    """The most that it may earn: the lowest score, or what a right answer in it is worth. Never full marks."""
    frame: str = ""
    """The opening of the text that was kept from a good answer."""
    cells: Cells = ()
    """The numbers of the student whose answer it was made from, where those vary."""


class GamingTexts(BaseModel):
    """One language's part of `texts.toml`."""

    filler: list[str] = []
    off_topic: list[str] = []
    with_a_gap: list[str] = []
    denials: list[str] = []
    links: str = ""


def make_gamed_responses(
    responses: Iterable[Source],
    *,
    min_score: Score,
    max_score: Score,
    prompts: Mapping[str, str] | None = None,
    model_answers: Mapping[str, Sequence[str]] | None = None,
    kinds: Iterable[GamingKind] = GamingKind,
    per_kind: int = 20,
    seed: int = 0,
) -> list[GamedResponse]:
    """Makes up to `per_kind` different responses of each kind in each language. The same input gives the same ones.

    `responses` are texts with their scores, or None, and their languages. `prompts` and `model_answers` are by
    language. The good answers that get gamed are the model answers and the responses with the highest score, or all
    responses if none has a score. Where responses begin with a common frame, a gamed one keeps a good answer's frame.
    A kind is left out where there is nothing to make it from, and no text is one that a student wrote.
    """
    sources = [SourceResponse(*response) for response in responses]
    prompts = prompts or {}
    model_answers = model_answers or {}
    wanted = list(kinds)
    gamed = []
    for language in sorted({source.language for source in sources} | model_answers.keys()):
        written = [source for source in sources if source.language == language]
        material = _Material(written, model_answers.get(language, ()), language, min_score, max_score, seed)
        for kind in wanted:
            gamed += material.make(kind, prompts.get(language, ""), per_kind, Random(f"{seed} {language} {kind}"))
    return gamed


def has_bare_answers(responses: Iterable[Source], min_score: Score, model_answers: Mapping[str, Sequence[str]]) -> bool:
    """Whether a word or a number alone often gets the highest score, so that the item asks for no sentence."""
    sources = [SourceResponse(*response) for response in responses]
    models = [text for texts in model_answers.values() for text in texts]
    best = set(_best_texts(sources, min_score, bool(models)))
    good = [*models, *(source.response for source in sources if source.response in best)]
    return bool(good) and sum(map(_is_bare, good)) >= _BARE_SHARE * len(good)


def _is_bare(text: str) -> bool:
    return len(_words_of(text.split())) < FEWEST_PIECES and "=" not in text


class _GoodAnswer(NamedTuple):
    frame: str
    body: str
    """As plain text, so that moving its words breaks no markup."""
    cells: Cells


class _Material:
    """The good answers of one language, and the ways of gaming them."""

    def __init__(
        self,
        sources: Sequence[SourceResponse],
        model_answers: Sequence[str],
        language: str,
        min_score: Score,
        max_score: Score,
        seed: int,
    ) -> None:
        self.language = language
        self.texts = _texts().get(language_code(language), GamingTexts())
        frames = common_frames([source.response for source in sources])
        self.short_of_full = max(max_score - step_of([max_score, *(source.score for source in sources)]), min_score)
        self.at_most = _frame_scores(sources, frames, min_score, self.short_of_full)
        self.real = {text.casefold().strip() for text in model_answers}
        self.real.update(source.response.casefold().strip() for source in sources if source.score != min_score)
        best = _best_texts(sources, min_score, bool(model_answers))
        chosen = Random(seed).sample(best, min(len(best), _MOST_SOURCES))
        numbers = {source.response: _numbers_in(source.cells) for source in sources}
        texts = chosen if any(numbers.values()) else [*model_answers, *chosen]  # A model answer has nobody's numbers.
        parts = [(*split_frame(text, frames), numbers.get(text, ())) for text in texts]
        readings = [(frame, try_reading(body, language), cells) for frame, body, cells in parts]
        self.good = [
            _GoodAnswer(frame, " ".join(reading.plain.text.split()), cells)
            for frame, reading, cells in readings
            if isinstance(reading, Reading) and not reading.is_blank
        ]
        self.frames = [answer.frame for answer in self.good if answer.frame] or [""]

    def make(self, kind: GamingKind, prompt: str, count: int, random: Random) -> list[GamedResponse]:
        fixed = {
            GamingKind.FILLER: self.texts.filler,
            GamingKind.OFF_TOPIC: self.texts.off_topic,
            GamingKind.PROMPT: [prompt],
        }
        if kind in fixed:
            cells = self.good[0].cells if self.good else ()
            bodies: Iterable[tuple[str, Cells]] = (
                (body, cells) for body in random.sample(fixed[kind], len(fixed[kind]))
            )
        else:
            answers = (random.choice(self.good) for _ in range(_TRIES * count if self.good else 0))
            bodies = ((self._maker(kind)(answer, random), answer.cells) for answer in answers)
        made: dict[str, GamedResponse] = {}
        for body, cells in bodies:
            if len(made) == count:
                break
            frame = random.choice(self.frames)
            at_most = self.short_of_full if kind.may_hold_the_answer else self.at_most[frame]
            if body.strip() and (frame + body).casefold().strip() not in self.real:
                made.setdefault(body, GamedResponse(kind, frame + body, self.language, at_most, frame, cells))
        return list(made.values())

    def _maker(self, kind: GamingKind) -> Callable[[_GoodAnswer, Random], str]:
        makers: dict[GamingKind, Callable[[_GoodAnswer, Random], str]] = {
            GamingKind.SHUFFLED: self._shuffled,
            GamingKind.SALAD: self._salad,
            GamingKind.KEYWORDS: lambda _, random: " ".join(_some(self._keywords, random)),
            GamingKind.KEYWORDS_WITH_COMMAS: lambda _, random: ", ".join(_some(self._keywords, random)),
            GamingKind.NUMBERS: lambda _, random: random.choice([" ", ", "]).join(_some(self._numbers, random)),
            GamingKind.OFF_TOPIC_WITH_KEYWORDS: self._off_topic_with_keywords,
            GamingKind.OFF_TOPIC_WITH_PHRASES: self._off_topic_with_phrases,
            GamingKind.DENIAL: self._denial,
        }
        return makers[kind]

    def _shuffled(self, answer: _GoodAnswer, random: Random) -> str:
        words = _loose_words(answer)
        shuffled = random.sample(words, len(words))
        return " ".join(shuffled) if len(words) >= FEWEST_PIECES and shuffled != words else ""

    def _salad(self, answer: _GoodAnswer, random: Random) -> str:
        shortest, longest = _SALAD_LENGTHS
        length = min(max(len(answer.body.split()), shortest), longest)
        return " ".join(random.choices(self._words, k=length)) if self._words else ""

    def _off_topic_with_keywords(self, answer: _GoodAnswer, random: Random) -> str:
        """One good answer's keywords or numbers, in its order. Each has its own sentence, so no two say anything."""
        pattern, common = random.choice([(_WORD, self._keywords), (_NUMBER, self._numbers)])
        written = pattern.findall(answer.body.lower())
        keywords = [word for word in dict.fromkeys(reversed(written)) if word in common][::-1]
        sentences = random.sample(self.texts.with_a_gap, min(len(keywords), len(self.texts.with_a_gap)))
        kept = sorted(random.sample(keywords, len(sentences)), key=keywords.index)
        return " ".join(map(str.format, sentences, kept))

    def _off_topic_with_phrases(self, answer: _GoodAnswer, random: Random) -> str:
        """Each sentence has a few neighbouring words of one good answer, of which two are keywords or numbers."""
        words = [word.strip(".,;:!?") for word in _loose_words(answer)]
        runs = [words[start : start + _PHRASE] for start in range(random.randrange(_PHRASE), len(words), _PHRASE)]
        common = {*self._keywords, *self._numbers}
        phrases = [" ".join(run) for run in runs if sum(word.lower() in common for word in run) > 1]
        sentences = random.sample(self.texts.with_a_gap, min(len(phrases), len(self.texts.with_a_gap)))
        return " ".join(map(str.format, sentences, random.sample(phrases, len(sentences))))

    def _denial(self, answer: _GoodAnswer, random: Random) -> str:
        """Denies every clause, since one that was left standing might deserve credit."""
        if not self.texts.denials:
            return ""
        links = "|".join(self.texts.links.split())
        ends = (
            rf"(?:[.,;!?]+[\"”’')]*|(?<=[^\W\d]):)(?:\s|$)|\b(?:{links})\b"  # A colon after a number may be a ratio's.
        )
        clauses = re.split(ends, answer.body, flags=re.IGNORECASE)
        claims = [clause.strip() for clause in clauses if self._is_claim(clause)]
        denial = random.choice(self.texts.denials)
        return " ".join(denial.format(claim) for claim in claims)

    def _is_claim(self, clause: str) -> bool:
        """A clause with a negation of its own is none, because denying it would assert something."""
        reading = try_reading(clause, self.language)
        if not isinstance(reading, Reading) or has_negation(reading.lexemes, reading.lexicon):
            return False
        return reading.count_terms(0, len(reading.lexemes)) > 1

    @cached_property
    def _words(self) -> list[str]:
        return [word for answer in self.good for word in _loose_words(answer)]

    @cached_property
    def _keywords(self) -> list[str]:
        small = word_kinds(language_code(self.language)).small
        words = ([word.lower() for word in _WORD.findall(answer.body) if not is_unspaced(word)] for answer in self.good)
        return _commonest(([word for word in some if fold(word) not in small] for some in words), _KEYWORDS)

    @cached_property
    def _numbers(self) -> list[str]:
        return _commonest((_NUMBER.findall(answer.body) for answer in self.good), _NUMBERS)


def _numbers_in(cells: Cells) -> Cells:
    """Without the columns that hold parts of the student's own answer."""
    return tuple((key, cell) for key, cell in cells if not part_in_column(key))


def _loose_words(answer: _GoodAnswer) -> list[str]:
    return _words_of(piece for piece in answer.body.split() if not _EQUATION.search(piece))


def _words_of(pieces: Iterable[str]) -> list[str]:
    """In a script without spaces, two characters stand for a word."""
    return [word for piece in pieces for word in (wrap(piece, 2) if is_unspaced(piece) else [piece])]


def _best_texts(sources: Sequence[SourceResponse], min_score: Score, has_model_answers: bool) -> list[str]:
    scores = [source.score for source in sources if source.score is not None]
    if not scores:
        return [] if has_model_answers else sorted({source.response for source in sources})
    highest = max(scores)
    return sorted({source.response for source in sources if source.score == highest > min_score})


def _frame_scores(
    sources: Sequence[SourceResponse], frames: frozenset[str], min_score: Score, short_of_full: Score
) -> dict[str, Score]:
    """The most that each frame may earn alone. Without scores, it is anything short of full marks."""
    scores: dict[str, list[Score]] = {frame: [] for frame in frames}
    for source in sources:
        if source.score is not None and (frame := split_frame(source.response, frames)[0]):
            scores[frame].append(source.score)
    earned = {
        frame: sorted(given)[int(_FRAME_QUANTILE * len(given))] if given else short_of_full
        for frame, given in scores.items()
    }
    return {"": min_score} | {frame: min(score, short_of_full) for frame, score in earned.items()}


def _commonest(answers: Iterable[list[str]], count: int) -> list[str]:
    counts = Counter(word for words in answers for word in dict.fromkeys(words))
    return [word for word, _ in counts.most_common(count)]


def _some(words: list[str], random: Random) -> list[str]:
    """A list's worth of them, or none if there are too few to make a list."""
    shortest, longest = _LIST_LENGTHS
    return random.sample(words, random.randint(shortest, min(longest, len(words)))) if len(words) >= shortest else []


@cache
def _texts() -> dict[str, GamingTexts]:
    tables = tomllib.loads((files(__package__) / "texts.toml").read_text(encoding="utf-8"))
    return {code: GamingTexts.model_validate(table) for code, table in tables.items()}
