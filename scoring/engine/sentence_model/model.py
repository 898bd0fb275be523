"""Turns texts into vectors, so that those with a like meaning lie close together.

The model's libraries are imported only once a text needs them.
"""

import os
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import cache
from threading import Lock

import numpy as np
import regex
from numpy.typing import NDArray

from scoring.jobs.cores import map_on_threads

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NO_MODEL = "none"
Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors | None]
"""Gives each text a row of length 1. Without a model it gives None."""
_MOST_REMEMBERED = 20_000
"""Vectors, of about 1.5 kB each."""
_BATCH = 64
MOST_EMBEDDED_CHARACTERS = 150_000
"""They take about 12 seconds. An item with more has so many ratings that their wording says nearly as much."""
_MOST_MATH = 0.04
"""The share of digits and signs. The model hardly sees a changed number, so with more it makes the guesses worse."""
_SENTENCE_END = regex.compile(r"(?<=\p{STerm}|;)\s+|(?<=[。！？；])|\n")


class SentenceModel:
    """It is loaded when it is first needed. If that fails, it is not tried again, and `missing` says why."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.is_off = name == NO_MODEL
        self.missing = "The sentence model is turned off." if self.is_off else ""
        self._encode: Callable[[str], Vectors] | None = None
        self._remembered: OrderedDict[str, Vectors] = OrderedDict()
        self._lock = Lock()

    @property
    def warning(self) -> str:
        """What to tell those whose work had to do without the model. It is empty if the model was turned off."""
        return (
            f"Responses were compared by their wording alone. {self.missing}"
            if self.missing and not self.is_off
            else ""
        )

    def load(self) -> bool:
        """Whether the model can be used. The first call may download it."""
        with self._lock:
            if self._encode is None and not self.missing:
                try:
                    self._encode = _encoder(self.name)
                except Exception as error:  # Several of the libraries raise a bare Exception for a damaged file.
                    reason = str(error).strip().partition("\n")[0].rstrip(".")
                    self.missing = (
                        f'The sentence model "{self.name}" cannot be loaded: {reason}. '
                        f"Set MPT_EMBEDDING_MODEL to a folder that holds it, or to {NO_MODEL} to work without it."
                    )
        return self._encode is not None

    def embed(self, texts: Sequence[str], cores: int = 1) -> Vectors | None:
        """A row of length 1 for each text, which depends on that text alone. None without a model, or without texts."""
        if not texts or not self.load():
            return None
        assert self._encode
        new = [text for text in dict.fromkeys(texts) if text not in self._remembered] if cores > 1 else []
        encoded = dict(zip(new, map_on_threads(self._encode, new, cores), strict=True))
        return np.stack([self._vector(text, encoded.get(text)) for text in texts])

    def embed_if_downloaded(self, texts: Sequence[str]) -> Vectors | None:
        """As `embed`, for a page, which must not wait for a download."""
        if self._encode is None and not self.missing:
            from scoring.engine.sentence_model.files import is_folder, stored_files

            if not is_folder(self.name) and stored_files(self.name) is None:
                return None
        return self.embed(texts)

    def _vector(self, text: str, encoded: Vectors | None) -> Vectors:
        assert self._encode
        with self._lock:
            vector = self._remembered.pop(text, encoded)
            self._remembered[text] = vector = self._encode(text) if vector is None else vector
            if len(self._remembered) > _MOST_REMEMBERED:
                self._remembered.popitem(last=False)
        return vector


def sentence_model(name: str | None = None) -> SentenceModel:
    """The model with this name on the model hub, or in this folder. By default, that of MPT_EMBEDDING_MODEL."""
    return _shared(name or os.environ.get("MPT_EMBEDDING_MODEL") or DEFAULT_MODEL)


_shared = cache(SentenceModel)


def no_model(texts: Sequence[str]) -> None:
    """The `Embed` of those who have no model."""


def in_batches(embed: Embed, texts: Sequence[str], tick: Callable[[], None]) -> Vectors | None:
    """As `embed`, but `tick` is called now and then, and may raise to stop the work."""
    batches = []
    for start in range(0, len(texts), _BATCH):
        tick()
        if (batch := embed(texts[start : start + _BATCH])) is None:
            return None
        batches.append(batch)
    return np.concatenate(batches) if batches else None


def suits_the_model(symbols: Sequence[str]) -> bool:
    """Whether texts with these letters or words, digits and signs are prose, and can be read in a short time."""
    is_short = sum(map(len, symbols)) <= MOST_EMBEDDED_CHARACTERS
    return is_short and sum(not symbol[:1].isalpha() for symbol in symbols) <= _MOST_MATH * len(symbols)


def sentences(text: str) -> list[str]:
    """The sentences and lines of a text that have a letter or a digit in them."""
    return [part.strip() for part in _SENTENCE_END.split(text) if any(map(str.isalnum, part))]


def _encoder(name: str) -> Callable[[str], Vectors]:
    from scoring.engine.sentence_model.encoder import Encoder
    from scoring.engine.sentence_model.files import model_files

    encoder = Encoder(model_files(name))
    encoder.encode("A file that is no sentence model fails here.")
    return encoder.encode
