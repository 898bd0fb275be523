"""Multilingual sentence embeddings, from the optional extra."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.util import find_spec
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from scoring.engine.errors import InputError

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NO_MODEL = "none"
MISSING = "Prose is linked by its spelling alone, because the embeddings are not installed: pip install '.[embeddings]'"
Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]
"""Gives each text a vector of length 1."""
_IN_USE = Lock()
"""Jobs run in threads. Each would load a copy of the model, and one call already takes every core."""


def is_installed() -> bool:
    return find_spec("sentence_transformers") is not None


def embedder(model: str = "") -> Embed | None:
    """`model` is a name on the model hub, a folder, or `NO_MODEL`. It is loaded only once some prose needs it."""
    if model == NO_MODEL or not is_installed():
        return None

    def embed(texts: Sequence[str]) -> Vectors:
        with _IN_USE:
            return _loaded(model or DEFAULT_MODEL)(texts)

    return embed


@lru_cache(maxsize=1)
def _loaded(name: str) -> Embed:
    from sentence_transformers import SentenceTransformer  # It takes seconds, and may be absent.

    try:
        model = SentenceTransformer(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        remedy = f"Set MPT_EMBEDDING_MODEL to a folder that holds it, or to {NO_MODEL} to link without it."
        raise InputError(f'The embedding model "{name}" cannot be loaded: {reason.rstrip(".")}. {remedy}') from error
    return lambda texts: np.asarray(model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False))
