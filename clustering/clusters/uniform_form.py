"""The uniform form of a stored response."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache

from clustering.engine.symbols import UniformForm, uniform_form
from scoring.models import Item, Response
from scoring.scores.answers import stimulus_for, words_at

GROUPING_VERSION = "v3:"
"""Starts every basis. Raise it when responses that could share a cluster no longer can."""

# Every recolouring needs the form of every representative, and reading them is most of its work.
_cached_form = lru_cache(maxsize=120_000)(uniform_form)


def form_in(item: Item, text: str, language: str, spans: Iterable[Sequence[int]]) -> UniformForm:
    places = tuple((start, end) for start, end in spans)
    if places and not text.strip():
        text = words_at(places, stimulus_for(item, language))
    return _cached_form(text, language, item.symbols, places)


def basis_of_forms(item: Item) -> str:
    """When it changes, clusters that were made before no longer fit their members."""
    if item.is_math:
        return GROUPING_VERSION
    stimuli = repr((item.kind, sorted(item.stimuli.items())))
    return GROUPING_VERSION + hashlib.blake2b(stimuli.encode(), digest_size=12).hexdigest()


def form_of(item: Item, response: Response) -> UniformForm:
    return form_in(item, response.text, response.language, response.spans)
