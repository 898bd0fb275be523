"""Which words of the model answers each response has."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from clustering.engine.symbols import UniformForm
from scoring.engine.sequences.words.wording import wording_of

_STEM = 5
"""Words that start with the same letters count as one, which needs no dictionary."""
_MOST_WORDS = 200
IN_PROMPT = 0.3
"""The weight of a word that a student can copy from the prompt."""
_LEAST_REACH = 4


class KeyWords:
    def __init__(
        self, forms: Sequence[UniformForm], model_answers: Sequence[int], prompts: Mapping[str, UniformForm]
    ) -> None:
        """`model_answers` are places among the forms, and `prompts` are by language."""
        words = list(dict.fromkeys(stem for place in model_answers for stem in _stems(forms[place])))[:_MOST_WORDS]
        columns = {word: column for column, word in enumerate(words)}
        self._has = np.zeros((len(forms), len(words)), np.bool_)
        for row, form in zip(self._has, forms, strict=True):
            row[[columns[stem] for stem in _stems(form) if stem in columns]] = True
        self._reach = max(_LEAST_REACH, self._has[list(model_answers)].sum(axis=1).max() / _LEAST_REACH)
        self.coverage = np.zeros(len(forms))
        """The share of a model answer's words that each form has, for the model answer that suits it best."""
        for place in model_answers:
            prompt = prompts.get(forms[place].language)
            copied = _stems(prompt) if prompt else {}
            wanted = np.flatnonzero(self._has[place])
            weights = np.array([IN_PROMPT if words[column] in copied else 1 for column in wanted])
            self.coverage = np.maximum(self.coverage, self._has[:, wanted] @ weights / (weights.sum() or 1))

    def agreement(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> NDArray[np.float64]:
        """It is 1 for two forms that have the same key words, and falls with each that only one of them has."""
        first, second = self._has[rows].astype(np.float32), self._has[columns].astype(np.float32)
        differences = first.sum(axis=1)[:, None] + second.sum(axis=1) - 2 * first @ second.T
        return np.asarray(np.exp(-differences / self._reach), np.float64)


def _stems(form: UniformForm) -> dict[str, None]:
    words = wording_of(form.language).of_substance(form.words) if form.words else form.symbols
    return dict.fromkeys(word.lower()[:_STEM] if word.isalpha() else word for word in words)
