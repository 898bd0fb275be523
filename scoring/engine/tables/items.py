"""Reads a table of items, with a row for each item in each language."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

from scoring.engine.points import STEPS, Score
from scoring.engine.reading.language import DEFAULT_LANGUAGE, language_tag
from scoring.engine.tables.cells import column_key, parse_score
from scoring.engine.tables.language.finding import FoundLanguage, StoredTexts, find_language, signs_of_file
from scoring.engine.tables.names import places_of
from scoring.engine.tables.problems import Problems
from scoring.engine.tables.reading import TOTALS, Source, Table
from scoring.engine.text import filled_lines, shortened, with_plain_line_ends

ITEM_TEXTS = {"prompts": "prompt", "stimuli": "stimulus", "model_answers": "model_answers", "guides": "guide"}
"""What an item has in each language, with the name of its column and of its stored field."""
ITEM_COLUMNS = ("item", "title", "kind", "min_score", "max_score", "step", "language", *ITEM_TEXTS.values())
_KINDS = {
    "math": ("math", "maths", "math_plus_text"),
    "short": ("short", "short_answer"),
    "highlight": ("highlight", "highlighting"),
    "sequence": ("sequence", "action_sequence", "actions"),
}


@dataclass
class ItemRows:
    """What the table says of one item. Empty cells say nothing."""

    row: int
    details: dict[str, Any] = field(default_factory=dict)
    """Any of title, kind, min_score, max_score and step."""
    prompts: dict[str, str] = field(default_factory=dict)
    """By language, as are the fields below."""
    stimuli: dict[str, str] = field(default_factory=dict)
    model_answers: dict[str, list[str]] = field(default_factory=dict)
    guides: dict[str, str] = field(default_factory=dict)


class ItemTable:
    """`columns` gives the file's name for any of `ITEM_COLUMNS`. Without it, their usual names are known too.

    `language` stands in where a row gives none. If it is empty, it is found from the file.
    """

    def __init__(
        self,
        stream: IO[bytes] | Source,
        columns: dict[str, str] | None = None,
        *,
        language: str = DEFAULT_LANGUAGE,
        problems: Problems | None = None,
    ) -> None:
        source = stream if isinstance(stream, Source) else Source(stream)
        header = Table(source, "item", hints=ITEM_COLUMNS, is_key_needed=False).header if not columns else []
        usual = {role: next((header[at] for at in places_of(role, header)), role) for role in ITEM_COLUMNS}
        self.columns = columns = usual | (columns or {})
        hints = list(filter(None, columns.values()))
        self.table = Table(source, columns["item"], stand_in=columns["stimulus"], hints=hints, problems=problems)
        self.problems = self.table.problems
        self.language = FoundLanguage(language or DEFAULT_LANGUAGE)
        """That of the rows that name none. One that is to be found is known once the table is read."""
        self._finds_language = not language
        self._places = {role: self.table.place_of(role, name) for role, name in columns.items()}

    def notes(self) -> list[str]:
        """What was chosen or left out."""
        return self.table.notes()

    def read(
        self, key_of: Callable[[str], str] = str, stored_of: Callable[[list[str]], StoredTexts] | None = None
    ) -> dict[str, ItemRows]:
        """By `key_of` the item's id. Bad cells go to `problems`. `stored_of` gives the texts that items have now."""
        rows = [
            (number, {role: "" if place is None else cells[place] for role, place in self._places.items()})
            for number, cells in self.table.rows()
        ]
        if self._finds_language and (unnamed := [row for row in rows if not row[1]["language"].strip()]):
            keys = [key_of(cells["item"].strip()) for _, cells in unnamed]
            self._find_language(unnamed, stored_of(keys) if stored_of else StoredTexts())
        items: dict[str, ItemRows] = {}
        parsers: dict[str, Callable[[str], object]] = {
            "title": str.strip,
            "kind": _parse_kind,
            "min_score": parse_score,
            "max_score": parse_score,
            "step": _parse_step,
        }
        for number, own in rows:
            if column_key(own["item"]) in TOTALS and not (own["title"] or own["prompt"] or own["stimulus"]):
                self.problems.add(
                    number, self.columns["item"], "it looks like a row of totals. Delete it, or give a title."
                )
            item = items.setdefault(key_of(own["item"].strip()), ItemRows(number))
            for role, cell in own.items():
                if "\0" in cell:
                    self.problems.add(number, self.columns[role], "it holds a NUL character.")
            for role, parse in parsers.items():
                value = (
                    self.problems.parsed(parse, own[role], number, self.columns[role]) if own[role].strip() else None
                )
                # A title may be translated, and the first is taken.
                if value is not None and item.details.setdefault(role, value) != value and role != "title":
                    self.problems.add(number, self.columns[role], f"this item has {item.details[role]} above.")
            if not (tag := language_tag(own["language"].strip() or self.language.tag)):
                message = f'"{shortened(own["language"])}" is no language. Use a code such as fr-CA.'
                self.problems.add(number, self.columns["language"], message)
                continue
            for role, texts in (("prompt", item.prompts), ("stimulus", item.stimuli), ("guide", item.guides)):
                text = with_plain_line_ends(own[role])  # Or a file saved on Windows would shift every span.
                if text.strip() and texts.setdefault(tag, text) != text:
                    self.problems.add(number, self.columns[role], f"this item has another {role} in {tag} above.")
            if answers := filled_lines("\n".join([*item.model_answers.get(tag, ()), own["model_answers"]])):
                item.model_answers[tag] = answers
        return items

    def _find_language(self, rows: list[tuple[int, dict[str, str]]], stored: StoredTexts) -> None:
        signs = signs_of_file(self.table)
        signs.add_texts(cells[role] for _, cells in rows for role in ITEM_TEXTS.values())
        signs.scores += [cells[role] for _, cells in rows for role in ("max_score", "step")]
        # An item's responses would not see a corrected text that went to another language than theirs.
        self.language = stored.only_language or find_language(signs, stored)
        for number, cells in rows:
            self.language.check(cells["model_answers"], number)


def _parse_step(cell: str) -> Score:
    with suppress(ValueError):
        if (step := parse_score({"1/2": "½", "1/4": "¼"}.get(cell.strip(), cell))) in STEPS:
            return step
    raise ValueError(f'"{shortened(cell)}" is no step. The steps are 1, 0.5 and 0.25.')


def _parse_kind(cell: str) -> str:
    for kind, names in _KINDS.items():
        if column_key(cell) in names:
            return kind
    raise ValueError(f'"{shortened(cell)}" is no kind of item. The kinds are: {", ".join(_KINDS)}.')
