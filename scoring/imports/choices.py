"""How an uploaded file is to be read: what the user has said, and guesses for the rest."""

from pathlib import PurePath
from typing import Literal, Self

from pydantic import BaseModel

from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.tables.guessing import RESPONSE_COLUMNS, Guess
from scoring.engine.tables.items import ITEM_COLUMNS
from scoring.engine.tables.responses import Columns
from scoring.imports.options import ImportOptions
from scoring.models.items import KEY_LENGTH


class Choices(BaseModel):
    holds: Literal["", "responses", "items"] = ""
    encoding: str = ""
    sheet: str = ""
    header: list[str] = []
    """The one that `columns` were chosen from."""
    columns: dict[str, str] = {}
    codes: dict[str, str] = {}
    item: str = ""
    guessed_item: str = ""
    kind: str = ""
    min_score: int | None = None
    max_score: int | None = None
    language: str = DEFAULT_LANGUAGE

    @property
    def roles(self) -> tuple[str, ...]:
        return ITEM_COLUMNS if self.holds == "items" else RESPONSE_COLUMNS

    def options(self) -> ImportOptions:
        return ImportOptions(
            item=self.item,
            kind=self.kind,
            scale=None if self.max_score is None else (self.min_score or 0, self.max_score),
            language=self.language or DEFAULT_LANGUAGE,
            encoding=self.encoding or None,
            sheet=self.sheet or None,
            columns=Columns(**{role: name for role, name in self.columns.items() if role in RESPONSE_COLUMNS}),
            codes=self.codes,
        )

    def settled(self, guess: Guess, file_name: str) -> Self:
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
