from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.tables.responses import Columns
from scoring.models import Import, Item


@dataclass(frozen=True)
class ImportOptions:
    item: str = ""
    """The item of a file that has no item column. In a file that has one, only this item's rows are taken."""
    scale: tuple[int, int] | None = None
    """For new items. Without it, each one's scale is taken from its scores."""
    language: str = DEFAULT_LANGUAGE
    encoding: str | None = None
    columns: Columns = field(default_factory=Columns)
    kind: str = ""
    """Of new items. Without it, one that has spans is a highlighting item, and any other is math plus text."""
    sheet: str | None = None
    codes: Mapping[str, str] = field(default_factory=dict)
    """What cells of the score columns stand for: a score, a condition code, or "none"."""


class Imported(NamedTuple):
    batch: Import
    items: list[Item]
    new_items: list[Item]
    ignored: int
    """Rows whose response was there already, with another language or other attributes."""
    replaced: int = 0
    """Rows that were left out because the same student has a later one."""
    warnings: tuple[str, ...] = ()
    """Of cells that a spreadsheet may have changed, and of rows that are out of date."""


class Watcher(NamedTuple):
    """Either may raise, and then nothing is imported."""

    progress: Callable[[float], None] = lambda share: None
    finish: Callable[[Imported], None] = lambda imported: None
    """It is called inside the transaction that makes the import visible."""

    def between(self, start: float, end: float) -> "Watcher":
        return self._replace(progress=lambda share: self.progress(start + share * (end - start)))
