"""The uniform form of a stored response."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from clustering.engine.symbols import Form, Symbols, uniform_form
from scoring.models import Item, Response

# Every recolouring needs the form of every representative, and reading them is most of its work.
_remembered_form = lru_cache(maxsize=120_000)(uniform_form)


def form_in(item: Item, text: str, language: str, spans: Iterable[Sequence[int]]) -> Form:
    symbols = Symbols.ACTIONS if item.kind == Item.Kind.SEQUENCE else Symbols.GRAPHEMES
    return _remembered_form(text, language, symbols, tuple(map(tuple, spans)))


def form_of(item: Item, response: Response) -> Form:
    return form_in(item, response.text, response.language, response.spans)
