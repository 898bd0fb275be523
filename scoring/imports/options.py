"""How a file is to be read and imported: what the user has said, and guesses for the rest."""

from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Literal, NamedTuple, Self

from pydantic import ConfigDict

from scoring.engine.points import Points, Score
from scoring.engine.tables.column_guesses import RESPONSE_COLUMNS, ColumnGuess
from scoring.engine.tables.items import ITEM_COLUMNS
from scoring.engine.tables.reading import ReadingOptions
from scoring.engine.tables.responses import Columns
from scoring.models import Import, Item
from scoring.models.items import KEY_LENGTH

NO_TABLE = "none"
NEW_TEST = "(new)"


class _SharedOptions(ReadingOptions):
    """What an import and a preview both take as it is."""

    item: str = ""
    """The item of a file that has no item column. In a file that has one, only this item's rows are taken."""
    language: str = ""
    """That of rows that name none. Without it, it is found from the file and from the items that the rows go to."""
    corrects: str = ""
    """For rows with no ids: the earlier table that they correct, or `NO_TABLE`. It is needed if that is in doubt."""
    test: str = ""
    """For a wide table: the id of an item of the same test, or `NEW_TEST`. It is needed if nothing proves which."""
    kind: str = ""
    """Of new items. Without it, one that has spans is a highlighting item, and any other is math plus text."""
    codes: dict[str, str] = {}
    """What cells of the score columns stand for: a score, a condition code, or "none"."""


class ImportOptions(_SharedOptions):
    """How an import reads a file, and where its responses go."""

    scale: tuple[Score, Score] | None = None
    """For new items. Without it, each one's scale is taken from its scores."""
    columns: Columns = Columns()


class Imported(NamedTuple):
    batch: Import
    items: list[Item]
    new_items: list[Item]
    corrected: int
    """How many of the revised responses keep their text, and have another language or other attributes."""
    replaced: int = 0
    """Rows that were left out because the same student has a later one."""
    warnings: tuple[str, ...] = ()
    """Of cells that a spreadsheet may have changed, and of rows that are out of date."""
    changes: Mapping[str, int] = {}
    """How many there were of each `Kind`."""


class Watcher(NamedTuple):
    """Each may raise, and then nothing is imported."""

    progress: Callable[[float], None] = lambda share: None
    finish: Callable[[Imported], None] = lambda imported: None
    """It is called inside the import's last transaction."""
    approve: Callable[[Mapping[str, int]], None] = lambda changes: None
    """It is given how many changes to responses there will be of each `Kind`, before any is made."""

    def between(self, start: float, end: float) -> "Watcher":
        return self._replace(progress=lambda share: self.progress(start + share * (end - start)))


class Choices(_SharedOptions):
    """The options as the preview shows and stores them."""

    model_config = ConfigDict(extra="ignore")  # An earlier release may have stored others.

    holds: Literal["", "responses", "items"] = ""
    header: list[str] = []
    """The one that `columns` were chosen from."""
    columns: dict[str, str] = {}
    guessed_item: str = ""
    min_score: Points | None = None
    max_score: Points | None = None

    @property
    def roles(self) -> tuple[str, ...]:
        return ITEM_COLUMNS if self.holds == "items" else RESPONSE_COLUMNS

    def options(self) -> ImportOptions:
        """The same choices, as an import takes them."""
        return ImportOptions(
            scale=None if self.max_score is None else (self.min_score or 0, self.max_score),
            columns=Columns(**{role: name for role, name in self.columns.items() if role in RESPONSE_COLUMNS}),
            **self.model_dump(include=set(_SharedOptions.model_fields)),
        )

    def settled(self, guess: ColumnGuess, file_name: str) -> Self:
        """With a guess wherever nothing was chosen, or what was chosen is not in the file as it is now read."""
        own = self.model_copy(deep=True)
        own.holds = own.holds or ("items" if guess.is_of_items else "responses")
        # Another encoding spells the same columns differently.
        renamed = dict(zip(self.header, guess.header, strict=True)) if len(self.header) == len(guess.header) else {}
        chosen = {
            role: name if name in guess.header else renamed.get(name, name) for role, name in self.columns.items()
        }
        kept = {role: name for role, name in chosen.items() if name in ("", *guess.header)}
        own.header, own.columns = guess.header, {role: kept.get(role, guess.columns[role]) for role in own.roles}
        if own.columns["item"] and own.item == own.guessed_item:
            own.item = ""  # Beside an item column, it would pick that item's rows alone.
        elif not (own.item or own.columns["item"]):
            own.item = own.guessed_item = PurePath(file_name).stem.strip()[:KEY_LENGTH]
        return own
