"""An item's development responses, kept read and indexed in this process between requests."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from uuid import UUID

import numpy as np

from authoring.editor.word_order import word_order_of
from authoring.engine.editor.corpus import Corpus
from authoring.engine.editor.index import Mask
from authoring.engine.editor.outcome import HumanScores
from scoring.engine.filling.placeholders import PLACEHOLDER, placeholder_key
from scoring.engine.parts.names import part_in_column
from scoring.engine.word_order.stored import WordOrder
from scoring.models import Item
from scoring.scores.answers import development_of
from scoring.scores.attributes import answer_columns
from scoring.scores.human import HumanScored, development_responses

MOST_RESPONSES = 60_000
"""Of one item, and of all the items that a process keeps. Each takes about 7 kB."""
_SAMPLED_FOR_COLUMNS = 200

_kept: dict[int, "IndexedResponses"] = {}
_loading: dict[int, Lock] = defaultdict(Lock)
_evicting = Lock()


@dataclass(frozen=True)
class IndexedResponses:
    """A response's row is its place in `responses`, and in every mask."""

    stamp: UUID
    responses: list[HumanScored]
    total: int
    """Of which `responses` may be only the first."""
    corpus: Corpus
    labels: HumanScores
    model_answers: dict[str, list[str]]
    word_order: WordOrder | None
    """Fitted on these responses and model answers."""

    @cached_property
    def columns(self) -> dict[str, str]:
        """By key, a cell of each column that a response has."""
        cells = {name: cell for row in reversed(self.corpus.attributes) for name, cell in row.items() if cell.strip()}
        return {placeholder_key(name): cell for name, cell in cells.items()}

    @cached_property
    def rows(self) -> dict[int, int]:
        """By response id."""
        return {response.response_id: row for row, response in enumerate(self.responses)}

    @cached_property
    def rows_by_key(self) -> dict[str, int]:
        return {response.key.casefold(): row for row, response in enumerate(self.responses)}

    @cached_property
    def languages(self) -> dict[str, Mask]:
        tags = np.array([response.language for response in self.responses])
        return {tag: tags == tag for tag in sorted(set(tags.tolist()))}

    def mask_of(self, rows: list[int | None]) -> Mask:
        mask = np.zeros(len(self.responses), np.bool_)
        mask[[row for row in rows if row is not None]] = True
        return mask


def indexed_responses_of(item: Item) -> IndexedResponses:
    """The first call reads every response. Later ones cost nothing until a response or a human score changes."""
    with _loading[item.pk]:
        known = _kept.get(item.pk)
        is_current = known and (known.stamp, known.model_answers) == (item.labels_stamp, item.model_answers)
        current = known if known and is_current else _load(item, known)
        with _evicting:
            _kept.pop(item.pk, None)
            while _kept and sum(len(each.responses) for each in (current, *_kept.values())) > MOST_RESPONSES:
                del _kept[next(iter(_kept))]
            _kept[item.pk] = current
    return current


def _load(item: Item, earlier: IndexedResponses | None) -> IndexedResponses:
    responses = development_responses(item)
    total = len(responses)
    if total > MOST_RESPONSES:
        responses = sorted(sorted(responses, key=lambda each: each.human is None)[:MOST_RESPONSES])
    texts = [(response.text, response.language) for response in responses]
    known = earlier.corpus if earlier else None
    stored = dict(development_of(item).exclude(attributes={}).values_list("pk", "attributes"))
    attributes = [stored.get(response.response_id, {}) for response in responses]
    is_same = known is not None and (known.texts, known.attributes) == (texts, attributes)
    corpus = known if known is not None and is_same else Corpus(texts, known, attributes)
    labels = HumanScores([response.human for response in responses])
    return IndexedResponses(
        item.labels_stamp, responses, total, corpus, labels, item.model_answers, word_order_of(item)
    )


def columns_for_rules(item: Item) -> list[str]:
    """Name the columns that a placeholder can use, from the item's latest development responses."""
    latest = development_of(item).order_by("-pk").values_list("attributes", flat=True)[:_SAMPLED_FOR_COLUMNS]
    names = {name for attributes in latest for name in attributes}
    usable = {name for name in names if PLACEHOLDER.fullmatch(f"[[{name}]]") and not part_in_column(name)}
    return sorted(usable - answer_columns(item)) if usable else []
