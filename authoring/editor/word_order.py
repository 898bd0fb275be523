"""The test of word order that a draft of an item is tried and published with."""

import hashlib
from collections.abc import Sequence
from threading import Lock

from django.db.models import BigIntegerField, Expression, F, QuerySet, Window
from django.db.models.functions import Cast, RowNumber

from authoring.engine.pins import Pin, letting_pins_pass
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import Scorer
from scoring.engine.word_order.fitting import fit_word_order, with_word_order
from scoring.engine.word_order.stored import WordOrder
from scoring.models import Item, Response
from scoring.scores.answers import development_of
from scoring.scores.publish import for_item

_MOST_IN_A_LANGUAGE = 5000
_MOST_KEPT = 50

_kept: dict[bytes, WordOrder | None] = {}
_keeping = Lock()


def sample_by_language(responses: QuerySet[Response], *first: Expression) -> QuerySet[Response]:
    """Some thousands of each language at most, in the order of import. `first` orders those that are preferred.

    The rest are chosen as if at random, since a file may be sorted by answer or by score.
    """
    scattered = Cast(F("pk"), BigIntegerField()) * 40_503 % 65_521
    order: list[Expression | str] = [*first, scattered.asc(), "pk"]
    place = Window(RowNumber(), partition_by="language", order_by=order)
    return responses.annotate(place=place).filter(place__lte=_MOST_IN_A_LANGUAGE).order_by("pk")


def word_order_of(item: Item) -> WordOrder | None:
    """Fits it on the item's development responses, unless this process has done so already."""
    rows = list(sample_by_language(development_of(item)).values_list("text", "language", "student_id"))
    model_answers, prompts = item.model_answers, dict(item.texts.order_by("language").values_list("language", "prompt"))
    key = hashlib.sha256(ascii((rows, model_answers, prompts)).encode()).digest()
    with _keeping:
        if key in _kept:
            return _kept[key]
    texts = [(text, language) for text, language, _ in rows]
    order = fit_word_order(texts, [student for *_, student in rows], model_answers, prompts)
    with _keeping:
        if len(_kept) >= _MOST_KEPT:
            del _kept[next(iter(_kept))]
        _kept[key] = order
    return order


def as_published(rubric: Rubric, item: Item, pins: Sequence[Pin]) -> Rubric:
    """A usable rubric, with the item's prompts and its test of word order, which lets the pins pass."""
    return letting_pins_pass(Scorer(with_word_order(for_item(rubric, item), word_order_of(item))), pins)
