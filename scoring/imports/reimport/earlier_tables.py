"""A file with no ids may be a corrected copy of an earlier one. Its rows then take that table's ids.

Two classes may answer alike, so where that is not certain, a person has to say.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.text import with_plain_line_ends
from scoring.imports.options import NO_TABLE
from scoring.imports.reimport.row_matching import Overlap, RowPrint, has_telling_order, match_rows
from scoring.imports.scratch_db import ScratchDatabase
from scoring.models import Item

_MADE_UP_KEY = r"^[0-9a-f]{8}-[0-9]+(\.[0-9]+)?$"
"""The table, and the row's place in it. A row that was put in after row 12 is 12.1."""
_MADE_UP_STUDENT = r"^anonymous-([0-9]+)-[0-9a-f]{6}[+]*$"
"""In a wide table that names no students: the row's place, and a digest of its answers."""
_FIELDS = ("key", "text", "spans", "attributes")


class _StoredRow(NamedTuple):
    place: tuple[int, ...]
    key: str
    print: RowPrint


_Stored = dict[Item, dict[str, list[_StoredRow]]]
"""The rows of each item's earlier tables."""
_Fresh = dict[Item, list[tuple[str, RowPrint]]]
"""The file's rows of each item, with the ids that it makes up."""


class WhichTableError(InputError):
    """A person has to say whether a file corrects one of the tables, whose files have these `names`."""

    def __init__(self, names: dict[str, str]) -> None:
        choices = "".join(f'"{table}" for a corrected copy of {name}, ' for table, name in names.items())
        super().__init__(
            "The rows have no ids, and nothing shows whether they are those of an earlier file or of another class. "
            f"Choose in the preview, or set the API's parameter corrects to {choices}"
            f'or "{NO_TABLE}" for new responses.'
        )
        self.names = names


class EarlierTables:
    """The tables with no ids that the file's items have. Each is known by the start of its ids, or by its import."""

    def __init__(self, rows: ScratchDatabase) -> None:
        self.names: dict[str, str] = {}
        """The file in which each first came. It is empty if there is nothing to choose."""
        self.corrected = ""
        """The one that this file corrects."""
        self._rows = rows
        self._keys: dict[str, dict[str, str]] = {}
        self._missing = 0
        may_lack_ids = not rows.has_ids or (rows.table.table.source.is_wide and rows.table.has_text)
        items = [summary.known for summary in rows.items.values() if summary.known and may_lack_ids]
        stored = {
            item: tables
            for item in items
            if (tables := _anonymous_tables_of(item) if rows.has_ids else _tables_of(item))
        }
        fresh = {item: prints for item in stored if (prints := _prints_in(rows, item))}
        stored = {item: stored[item] for item in fresh}
        for item, tables in stored.items():
            for table in tables.keys() - self.names.keys():
                first = item.responses.filter(key=tables[table][0].key).order_by("revision")
                self.names[table] = first.values_list("batch__file_name", flat=True)[0] or table
        self.names = dict(sorted(self.names.items()))
        repeated = _repeated_table(stored, fresh)
        self.corrected = self._choose(repeated, stored, fresh)
        self._is_repeat = bool(repeated) and self.corrected == repeated
        for item, tables in stored.items():
            if self._is_repeat:
                self._keys[item.key] = {_made_up(row.key): row.key for row in tables.get(repeated, ())}
            elif self.corrected in tables:
                self._keys[item.key] = self._keys_in(tables[self.corrected], fresh[item])
            else:
                self._keys[item.key] = self._unused_keys(tables, fresh[item])

    def keys_of(self, item: Item) -> dict[str, str]:
        """For the id that the file makes up for a row, the one that it has in the corrected table."""
        return self._keys.get(item.key, {})

    def warnings(self) -> list[str]:
        """Says how the rows were taken, since it is a guess or a choice."""
        name = self.names.get(self.corrected)
        if self._is_repeat:
            taken = f"Some or all are the same as those of {name}, so they are taken as the same responses."
        elif name:
            taken = (
                f"They are taken as a corrected copy of {name}, and are matched with its responses by their texts and "
                "places."
            )
            taken += f" Responses of that file that this one lacks stay as they are: {self._missing:,}." * bool(
                self._missing
            )
        else:
            taken = "They are added as new responses beside those of earlier files."
        return [f"The rows have no ids. {taken} If that is wrong, choose otherwise in the preview."] * bool(self.names)

    def _choose(self, repeated: str, stored: _Stored, fresh: _Fresh) -> str:
        chosen = self._rows.options.corrects
        if chosen == NO_TABLE or chosen in self.names:
            return "" if chosen == NO_TABLE else chosen
        is_sure_repeat = bool(repeated) and self._is_sure_repeat(repeated, stored, fresh)
        has_grown = any(
            len(tables[repeated]) < len(fresh[item]) for item, tables in stored.items() if repeated in tables
        )
        if is_sure_repeat and not has_grown:
            return repeated
        overlaps: dict[str, list[Overlap]] = defaultdict(list)
        for item, tables in stored.items():
            for table, old in tables.items():
                overlaps[table].append(_match(old, fresh[item])[1])
        totals = {table: Overlap._make(map(sum, zip(*parts, strict=True))) for table, parts in overlaps.items()}
        if certain := [table for table in totals if totals[table].is_certain]:
            return repeated if repeated in certain and not has_grown else max(certain, key=totals.__getitem__)
        if not is_sure_repeat and (repeated or any(overlap.is_possible for overlap in totals.values())):
            raise WhichTableError(self.names)
        return repeated

    def _is_sure_repeat(self, table: str, stored: _Stored, fresh: _Fresh) -> bool:
        """Two small classes may have the very same table, though hardly under the same name."""
        rows = self._rows
        # The ids of a wide table are made of its answers alone, so its scores may differ.
        is_unchanged = not rows.has_ids or rows.project.imports.filter(digest=rows.digest).exists()
        if is_unchanged and PurePath(self.names[table]).stem == PurePath(rows.tests.file_name).stem:
            return True
        return any(
            has_telling_order([row.print for row in tables[table][: len(fresh[item])]])
            for item, tables in stored.items()
            if table in tables
        )

    def _unused_keys(self, tables: dict[str, list[_StoredRow]], fresh: list[tuple[str, RowPrint]]) -> dict[str, str]:
        """Ids are made of what rows say, and students of another class may well say the same."""
        taken = {row.key for table in tables.values() for row in table}
        if self._rows.has_ids:
            return {key: _unused(key, taken) for key, _ in fresh if key in taken}
        table = first = _table_of(fresh[0][0])
        while table in self.names:
            table = hashlib.sha256(table.encode()).hexdigest()[: len(first)]
        return {key: table + key.removeprefix(first) for key, _ in fresh if table != first}

    def _keys_in(self, old: list[_StoredRow], fresh: list[tuple[str, RowPrint]]) -> dict[str, str]:
        pairs, _ = _match(old, fresh)
        self._missing += len(old) - len(pairs)
        last_insertions = {row.place[0]: sum(row.place[1:]) for row in old}
        taken = {row.key for row in old}
        keys, after = {}, 0
        for place, (key, _) in enumerate(fresh):
            if place in pairs:
                keys[key], after = old[pairs[place]].key, old[pairs[place]].place[0]
            elif self._rows.has_ids:
                keys[key] = _unused(key, taken)
            else:
                last_insertions[after] = last_insertions.get(after, 0) + 1
                keys[key] = f"{self.corrected}-{after}.{last_insertions[after]}"
        return keys


def _match(old: list[_StoredRow], fresh: list[tuple[str, RowPrint]]) -> tuple[dict[int, int], Overlap]:
    return match_rows([row.print for row in old], [row_print for _, row_print in fresh])


def _prints_in(rows: ScratchDatabase, item: Item) -> list[tuple[str, RowPrint]]:
    without_ids = (row for row in rows.rows_of(item.key) if not rows.has_ids or re.match(_MADE_UP_STUDENT, row[1]))
    return [(key, _print(row.text, row.spans, row.attributes)) for _, key, row in without_ids]


def _repeated_table(stored: _Stored, fresh: _Fresh) -> str:
    """The earlier table whose rows the file has in the same places, perhaps with more or fewer after them."""
    shared_rows: Counter[str] = Counter()
    differing = set()
    for item, tables in stored.items():
        keys = {key for key, _ in fresh[item]}
        for table, rows in tables.items():
            old_keys = {_made_up(row.key) for row in rows}
            shared_rows[table] += len(keys & old_keys)
            if not (keys <= old_keys or old_keys <= keys):
                differing.add(table)
    candidates = (table for table, count in shared_rows.most_common() if count and table not in differing)
    return next(candidates, "")


def _made_up(key: str) -> str:
    """The id that the row's file made up for it."""
    return key.rstrip("+")


def _unused(key: str, taken: set[str]) -> str:
    while key in taken:
        key += "+"
    return key


def _anonymous_tables_of(item: Item) -> dict[str, list[_StoredRow]]:
    responses = item.responses.filter(key__startswith="anonymous-", key__regex=_MADE_UP_STUDENT)
    imports = dict(responses.filter(revision=1).values_list("key", "batch"))
    tables = defaultdict(list)
    for key, text, spans, attributes in responses.filter(is_current=True).values_list(*_FIELDS).iterator():
        place = (int(key.split("-")[1]),)
        tables[f"import-{imports.get(key)}"].append(_StoredRow(place, key, _print(text, spans, attributes)))
    return {table: sorted(rows) for table, rows in tables.items()}


def _tables_of(item: Item) -> dict[str, list[_StoredRow]]:
    tables = defaultdict(list)
    responses = item.current_responses().filter(key__regex=_MADE_UP_KEY, student_id="")
    for key, text, spans, attributes in responses.values_list(*_FIELDS).iterator():
        place = tuple(map(int, key.partition("-")[2].split(".")))
        tables[_table_of(key)].append(_StoredRow(place, key, _print(text, spans, attributes)))
    return {table: sorted(rows) for table, rows in tables.items()}


def _table_of(key: str) -> str:
    return key.partition("-")[0]


def _print(text: str, spans: Iterable[Iterable[int]], attributes: dict[str, str]) -> RowPrint:
    """Hashes, so that no table's text is held in memory."""
    answer = (with_plain_line_ends(text), frozenset(map(tuple, spans)))
    return RowPrint(hash(answer), hash(frozenset(attributes.values())), len(text))
