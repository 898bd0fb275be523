"""Rows that look new only because their file is out of date, or has been through a spreadsheet."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from django.db.models.functions import Length

from scoring.db.bulk import batched
from scoring.engine.spans import same_answer
from scoring.engine.text import shortened
from scoring.imports.scratch_db import ScratchDatabase, ScratchRow
from scoring.models import Item

_OUTDATED = (
    'the response "{}" has been revised since it had this text. The later text stays, and this row\'s scores are '
    "left out."
)
_ZEROS = (
    'the id "{}" is taken as a new response, but the item has "{}". A spreadsheet may have dropped the zeros, and '
    "then the response is there twice."
)


class StaleRowWarnings:
    def __init__(self, rows: ScratchDatabase) -> None:
        self._rows = rows
        self._is_repeat = rows.project.imports.filter(digest=rows.digest, undone_at=None).exists()
        self._widths: dict[int, set[int]] = {}
        self._first: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def outdated(self, item: Item, row_batch: list[tuple[int, str, ScratchRow]], known: Mapping[str, Any]) -> set[int]:
        """The rows that would take a response back to an earlier text. Only a new file may, and never after a post."""
        revised = [key for key, old in known.items() if old.revision > 1 and (self._is_repeat or not old.batch)]
        if not (revised and self._rows.table.has_text):
            return set()
        earlier = defaultdict(list)
        for old in item.responses.filter(key__in=revised, is_current=False).only("key", "text", "spans"):
            earlier[old.key].append(old)
        numbers = set()
        for number, key, row in row_batch:
            if any(self.is_same(old, row) for old in earlier[key]) and not self.is_same(known[key], row):
                numbers.add(number)
                self._note(_OUTDATED, number, key)
        return numbers

    def is_same(self, old: Any, row: ScratchRow) -> bool:
        return same_answer(old.text, old.spans if self._rows.table.has("spans") else (), row.text, row.spans)

    def check_zeros(self, item: Item, row_batch: list[tuple[int, str, ScratchRow]], known: Collection[str]) -> None:
        """Notes the new ids that differ from a stored one only by leading zeros."""
        new = [(number, key) for number, key, _ in row_batch if key.isdigit() and key not in known]
        if not (new and item.pk and self._rows.table.has_text):
            return
        if item.pk not in self._widths:
            padded = item.current_responses().filter(key__startswith="0")
            self._widths[item.pk] = {0, *padded.values_list(Length("key"), flat=True).distinct()}
        alike = {
            other: (number, key)
            for number, key in new
            for width in self._widths[item.pk]
            if (other := key.lstrip("0").zfill(width)) != key
        }
        for keys in batched(alike):
            for other in sorted(item.current_responses().filter(key__in=keys).values_list("key", flat=True)):
                self._note(_ZEROS, *alike[other], other)

    def warnings(self) -> list[str]:
        more = {kind: f" The same goes for {count - 1:,} more." * (count > 1) for kind, count in self._counts.items()}
        return [first + more[kind] for kind, first in self._first.items()]

    def _note(self, kind: str, number: int, *keys: str) -> None:
        self._counts[kind] += 1
        self._first.setdefault(kind, f"Row {number}: {kind.format(*map(shortened, keys))}")
