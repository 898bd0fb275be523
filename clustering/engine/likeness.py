"""How alike two clusters are, as the kernel of a Gaussian process.

Most of it compares the representatives' texts: their runs of one to four symbols, their meaning if there is a sentence
model, and their key words if there are model answers. The rest lets ratings teach what holds for a whole item, such as
that rare or short answers earn less, or that the rubric can be trusted.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from clustering.engine.key_words import IN_PROMPT, KeyWords
from clustering.engine.runs import runs_of
from clustering.engine.symbols import UniformForm
from scoring.engine.points import Score
from scoring.engine.sentence_model.model import Vectors
from scoring.jobs.cores import map_on_threads

Places = NDArray[np.intp]
Floats = NDArray[np.float64]
Result = TypeVar("Result")

_LANDMARKS = 100
_ROWS_AT_ONCE = 128
_SHARED, _GUARD, _LANGUAGE, _LENGTH, _TYPICALITY, _RUBRIC = 0.05, 0.1, 0.05, 0.1, 0.1, 0.5
_SELF = _SHARED + _GUARD + _LANGUAGE + _LENGTH
_HABITS_BESIDE_MODEL_ANSWERS = 0.5
"""Length and typicality count for less where model answers show what is asked for."""
_WORDING = 0.3
"""Its share of the comparison of texts, where there is a sentence model or a model answer."""
_SHARPNESS = 2.0
_DENIAL = 0.35
"""The share of their likeness that two texts lose if only one of them has a negation."""
_ALONE = 0.15
"""The likeness of two texts that have the same key words and nothing else in common."""
_KEY_WORD_COVERAGE = 0.2
_RUN_COVERAGE = 0.4
_CENTRALITY = 0.4
"""Right answers resemble each other, while wrong ones go wrong in many ways."""
_USUALLY_WRONG = 0.4
_OFFSET = 0.3
"""It undoes the leaning to the lowest score that inference has where there are no model answers."""
_LEAST_SPREAD = 0.03


class Subject(NamedTuple):
    """A cluster, as the kernel sees it."""

    form: UniformForm
    language: str
    size: int
    rubric_score: Score | None = None
    text: str = ""
    is_model_answer: bool = False


class Likeness:
    def __init__(
        self,
        subjects: Sequence[Subject],
        vectors: Vectors | None = None,
        prompts: Mapping[str, UniformForm] | None = None,
    ) -> None:
        """`vectors` are the sentence model's, and `prompts` are by language."""
        self.subjects = subjects
        self.sizes = np.array([subject.size for subject in subjects], np.float64)
        self.is_model_answer = np.array([subject.is_model_answer for subject in subjects], np.bool_)
        self.languages = _numbered([subject.language for subject in subjects])
        self.variants = _numbered([subject.form.variant for subject in subjects])
        self.guards = _numbered([subject.form.guard for subject in subjects])
        self._is_negated = np.array([subject.form.is_negated for subject in subjects], np.bool_)
        self._rubric = np.array([subject.rubric_score for subject in subjects], np.float64)  # None becomes NaN.
        self._lengths = np.log1p([len(subject.form.symbols) for subject in subjects])
        # A cosine alone would let a telling word count for ever less, the more is written around it.
        self._heft = np.exp((self._lengths - np.median(self._lengths)) / 4)
        self._prompts = prompts or {}
        self._key_words = None
        if model_answers := np.flatnonzero(self.is_model_answer).tolist():
            self._key_words = KeyWords([subject.form for subject in subjects], model_answers, self._prompts)
        self._meanings = None if vectors is None else vectors.astype(np.float64)
        self._wording_share = _WORDING if self._key_words or vectors is not None else 1
        # A model answer is no sample of the responses, so it teaches nothing about the item as a whole.
        self._habit_sizes = ~self.is_model_answer * (_HABITS_BESIDE_MODEL_ANSWERS if self._key_words else 1.0)
        self._typicality = np.zeros(len(subjects))
        self.promise = np.zeros(len(subjects))
        """How much likelier than most each is to earn credit, before any rating. It is about -1 to 1."""
        for language in np.unique(self.languages):
            self._describe(np.flatnonzero(self.languages == language))

    def cosines(self, rows: Places, columns: Places) -> Floats:
        """Of the runs of each row with those of each column."""
        return np.vstack(list(self.map_cosines(lambda _, cosines: cosines, rows, columns)))

    def map_cosines(
        self, work: Callable[[Places, Floats], Result], rows: Places, columns: Places, cores: int = 1
    ) -> Iterator[Result]:
        """Gives `work` some rows at a time with their cosines, so that no more than those are ever held."""
        theirs = self._runs(columns).T.tocsr()
        return map_on_threads(lambda block: work(block, (self._runs(block) @ theirs).toarray()), _blocks(rows), cores)

    def kernel(self, rows: Places, columns: Places, cosines: Floats | None = None) -> Floats:
        if cosines is None:
            blocks = self.map_cosines(lambda block, own: self.kernel(block, columns, own), rows, columns)
            return np.vstack(list(blocks))
        habits = _SHARED + _TYPICALITY * np.outer(self._typicality[rows], self._typicality[columns])
        for weight, kinds in ((_GUARD, self.guards), (_LANGUAGE, self.languages)):
            habits += weight * (kinds[rows, None] == kinds[columns])
        habits += _LENGTH * np.exp(-0.5 * (self._lengths[rows, None] - self._lengths[columns]) ** 2)
        kernel: Floats = habits * np.outer(self._habit_sizes[rows], self._habit_sizes[columns])
        kernel += _RUBRIC * (self._rubric[rows, None] == self._rubric[columns])
        kernel += self.of_texts(rows, columns, cosines)
        # What is right with one student's numbers says nothing of another's.
        kernel *= self.variants[rows, None] == self.variants[columns]
        return kernel

    def of_texts(self, rows: Places, columns: Places, cosines: Floats) -> Floats:
        """The part of the kernel that compares what is said."""
        wording: Floats = cosines * (1 + np.outer(self._heft[rows], self._heft[columns])) / 2
        if self._wording_share == 1:
            return wording
        ideas: Floats = cosines
        if self._meanings is not None:
            ideas = np.exp(_SHARPNESS * (self._meanings[rows] @ self._meanings[columns].T - 1))
        if self._key_words:
            ideas = (_ALONE + (1 - _ALONE) * ideas) * self._key_words.agreement(rows, columns)
        # Neither the sentence model nor a list of words gives a denial its due.
        ideas = ideas * (1 - _DENIAL * (self._is_negated[rows, None] != self._is_negated[columns]))
        kernel: Floats = self._wording_share * wording + (1 - self._wording_share) * ideas
        return kernel

    def diagonal(self, rows: Places) -> Floats:
        """Each one's kernel with itself."""
        habits = (_SELF + _TYPICALITY * self._typicality[rows] ** 2) * self._habit_sizes[rows] ** 2
        of_text: Floats = 1 + self._wording_share * (self._heft[rows] ** 2 - 1) / 2
        return of_text + habits + _RUBRIC * ~np.isnan(self._rubric[rows])

    def _describe(self, places: Places) -> None:
        """Compares the subjects of one language with what is usual in it."""
        answered = places[~self.is_model_answer[places]]
        landmarks = answered[np.argsort(-self.sizes[answered], kind="stable")[:_LANDMARKS]]
        weights = np.log1p(self.sizes[landmarks]) / np.log1p(self.sizes[landmarks[0]])
        of_blocks = self.map_cosines(
            lambda _, cosines: ((cosines * weights).max(axis=1), cosines.mean(axis=1)), places, landmarks
        )
        nearness, centrality = np.hstack(list(of_blocks))
        spread = nearness.std()
        self._typicality[places] = (nearness - nearness.mean()) / spread if spread > 1e-6 else 0
        if self._meanings is not None:
            # What all the answers to an item share says nothing of their scores.
            usual = self._meanings[answered].sum(axis=0) / (len(answered) + 1)
            centrality = self._meanings[places] @ usual
            centred = self._meanings[places] - usual
            self._meanings[places] = centred / np.linalg.norm(centred, axis=1, keepdims=True)
        if self._key_words and len(answered) < len(places):
            self._expect(places, self._key_words.coverage[places], centrality)

    def _expect(self, places: Places, key_word_coverage: Floats, centrality: Floats) -> None:
        """Sets the promise of the subjects of a language that has model answers."""
        is_response = ~self.is_model_answer[places]
        signs = (
            (_KEY_WORD_COVERAGE, key_word_coverage),
            (_RUN_COVERAGE, self._run_coverage(places)),
            (_CENTRALITY, centrality),
        )
        total = np.zeros(len(places))
        for weight, values in signs:
            total += weight * (values - values[is_response].mean()) / (values[is_response].std() + _LEAST_SPREAD)
        self.promise[places] = np.tanh(total - _USUALLY_WRONG) + _OFFSET

    def _run_coverage(self, places: Places) -> Floats:
        """The share of a model answer's runs that each has, for the model answer that suits it best."""
        wanted = self._runs(places[self.is_model_answer[places]]).sign()
        language = self.subjects[places[0]].language
        if prompt := self._prompts.get(language):
            wanted = wanted - (1 - IN_PROMPT) * wanted.multiply(runs_of([prompt], [language]).sign())
        shares = ((self._runs(block).sign() @ wanted.T).toarray() / wanted.sum(axis=1) for block in _blocks(places))
        return np.concatenate([share.max(axis=1) for share in shares])

    def _runs(self, rows: Places) -> Any:
        subjects = [self.subjects[row] for row in rows]
        return runs_of([subject.form for subject in subjects], [subject.language for subject in subjects])


def _blocks(places: Places) -> list[Places]:
    return [places[start : start + _ROWS_AT_ONCE] for start in range(0, len(places), _ROWS_AT_ONCE)]


def _numbered(names: Sequence[Hashable]) -> Places:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.intp)
