"""The uniform form of a stored response."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import starmap
from typing import Any

from clustering.engine.many_forms import Unread, forms_of
from clustering.engine.symbols import UniformForm, uniform_form
from scoring.engine.cache import BoundedCache
from scoring.engine.parts.division import with_part_columns
from scoring.engine.question_columns.grounds import variant_of
from scoring.jobs.cores import usable_cores
from scoring.models import Item, Response
from scoring.scores.answers import stimulus_for, words_at
from scoring.scores.question_columns import columns_of_question

GROUPING_VERSION = "v3:"
"""Starts every basis. Raise it when responses that could share a cluster no longer can."""

# Every recolouring needs the form of every representative, and reading them is most of its work.
_forms = BoundedCache[Unread, UniformForm](lambda unread: uniform_form(*unread), 120_000)


class ItemForms:
    """Gives the forms of one item's responses. Make it once for many of them."""

    def __init__(self, item: Item) -> None:
        self._item = item
        self.columns = columns_of_question(item)
        """Responses that differ in them are kept apart."""

    def of(
        self, text: str, language: str, spans: Iterable[Sequence[int]], attributes: Mapping[str, str]
    ) -> UniformForm:
        return _forms[self._unread(text, language, spans, attributes)].in_variant(variant_of(attributes, self.columns))

    def read_ahead(self, responses: Iterable[Sequence[Any]], tick: Callable[[], None]) -> None:
        """Reads many, on every core, so that `of` has their forms ready. Each is given as the arguments of `of`."""
        wanted = list(dict.fromkeys(starmap(self._unread, responses)))
        if len(_forms) + len(wanted) > _forms.size:  # Now, and not when they are half used.
            _forms.clear()
        missing = [unread for unread in wanted if unread not in _forms]
        _forms.update(forms_of(missing, usable_cores(), lambda _: tick()))
        _forms.weight = len(_forms)

    def _unread(
        self, text: str, language: str, spans: Iterable[Sequence[int]], attributes: Mapping[str, str]
    ) -> Unread:
        places = tuple((start, end) for start, end in spans)
        if places and not text.strip():
            text = words_at(places, stimulus_for(self._item, language))
        if attributes and self._item.is_math:
            text = with_part_columns(text, tuple(attributes.items()))
        return text, language, self._item.symbols, places


def basis_of_forms(item: Item) -> str:
    """When it changes, clusters that were made before no longer fit their members."""
    columns = columns_of_question(item)
    basis = columns if item.is_math else (item.kind, sorted(item.stimuli.items()), *columns)
    return GROUPING_VERSION + (hashlib.blake2b(repr(basis).encode(), digest_size=12).hexdigest() if basis else "")


def form_of(item: Item, response: Response) -> UniformForm:
    return ItemForms(item).of(response.text, response.language, response.spans, response.attributes)
