"""The uniform form of a stored response."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from clustering.engine.symbols import UniformForm, uniform_form
from scoring.engine.parts.division import with_part_columns
from scoring.engine.question_columns.grounds import variant_of
from scoring.models import Item, Response
from scoring.scores.answers import stimulus_for, words_at
from scoring.scores.question_columns import columns_of_question

GROUPING_VERSION = "v3:"
"""Starts every basis. Raise it when responses that could share a cluster no longer can."""

# Every recolouring needs the form of every representative, and reading them is most of its work.
_cached_form = lru_cache(maxsize=120_000)(uniform_form)


class ItemForms:
    """Gives the forms of one item's responses. Make it once for many of them."""

    def __init__(self, item: Item) -> None:
        self._item = item
        self.columns = columns_of_question(item)
        """Responses that differ in them are kept apart."""

    def of(
        self, text: str, language: str, spans: Iterable[Sequence[int]], attributes: Mapping[str, str]
    ) -> UniformForm:
        places = tuple((start, end) for start, end in spans)
        if places and not text.strip():
            text = words_at(places, stimulus_for(self._item, language))
        if attributes and self._item.is_math:
            text = with_part_columns(text, tuple(attributes.items()))
        form = _cached_form(text, language, self._item.symbols, places)
        return form.in_variant(variant_of(attributes, self.columns))


def basis_of_forms(item: Item) -> str:
    """When it changes, clusters that were made before no longer fit their members."""
    columns = columns_of_question(item)
    basis = columns if item.is_math else (item.kind, sorted(item.stimuli.items()), *columns)
    return GROUPING_VERSION + (hashlib.blake2b(repr(basis).encode(), digest_size=12).hexdigest() if basis else "")


def form_of(item: Item, response: Response) -> UniformForm:
    return ItemForms(item).of(response.text, response.language, response.spans, response.attributes)
