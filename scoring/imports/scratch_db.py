"""Reads a file of responses into a scratch database, by item and id, so that memory does not grow with the file."""

import hashlib
import marshal
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.flags import MAX_CHARACTERS
from scoring.engine.points import WIDEST_SCALE, Score
from scoring.engine.prompts.pictures import cut_to_length
from scoring.engine.spans import Span
from scoring.engine.tables.cells import highest_score
from scoring.engine.tables.found import FoundItem
from scoring.engine.tables.items import ITEM_TEXTS
from scoring.engine.tables.responses import Mark, ResponseRow, ResponseTable
from scoring.engine.text import composed, filled_lines, same_text, shortened, with_plain_line_ends
from scoring.imports.hottexts import kept_hottexts
from scoring.imports.options import ImportOptions, Watcher
from scoring.imports.reimport.earlier_tests import EarlierTests
from scoring.models import Item, Rating, Response
from scoring.models.items import KEY_LENGTH, LANGUAGE_LENGTH
from scoring.projects.items import item_keys

MOST_ITEMS = 2_000
_ROWS_PER_REPORT = 2_000


class ScratchRow(NamedTuple):
    student_id: str
    text: str
    spans: tuple[Span, ...]
    language: str
    attributes: dict[str, str]
    marks: tuple[Mark, Mark]


@dataclass
class ItemSummary:
    """What the file has of one item."""

    place: int
    known: Item | None
    ends: tuple[Score, Score] | None
    """Its lowest and highest score, unless they are to be taken from its scores."""
    language: str
    """That of its first row."""
    package: FoundItem | None = None
    """What its QTI package said, if it is a hottext item."""
    has_spans: bool = False
    written_maximum: float = 0
    """The highest that any of its scores is written with."""
    scores: dict[Score, tuple[int, str]] = field(default_factory=dict)
    """The row and column where each first stands."""
    scored: int = 0
    """How many of its rows have a score."""


class ScratchDatabase:
    """A file's rows. Bad ones go to the table's `problems`. `scratch` is an empty database on this process's disk."""

    def __init__(
        self,
        scratch: sqlite3.Connection,
        table: ResponseTable,
        tests: EarlierTests,
        options: ImportOptions,
        digest: str,
    ) -> None:
        self.scratch, self.table, self.tests, self.options, self.digest = scratch, table, tests, options, digest
        self.project = tests.project
        self.found_items = {tests.key_of(key or options.item): found for key, found in table.found_items.items()}
        """What a platform's file says of its items, by their ids in the project."""
        self.items: dict[str, ItemSummary] = {}
        self.count = self.replaced = 0
        self.has_repeats = False
        """Whether a student has different rows for one item, which may be attempts."""
        self.has_ids = table.has("response_id") or table.has("student_id")
        self.id_column = table.columns.response_id if table.has("response_id") else table.columns.student_id
        self._known = {item.key: item for item in self.project.items.all()}
        self._content = hashlib.sha256()
        self._prefix = ""

    def read(self, watcher: Watcher) -> None:
        table, options = self.table, self.options
        if table.reshaped and not table.reshaped.has_answers:  # Or its blanks would replace what students wrote.
            items = self.project.items.filter(key__in=self.found_items)
            table.is_scores_alone = Response.objects.filter(item__in=items).exclude(text="", spans=[]).exists()
        if not (table.has_text or (self.has_ids and (table.has("score") or table.has("score2")))):
            table.table.require(table.columns.response or "response")
        if not table.has("item") and not options.item:
            name = table.columns.item or "item"
            raise InputError(f'The file has no "{name}" column. Name the item that its responses belong to.')
        self.scratch.execute("CREATE TABLE rows (place INTEGER PRIMARY KEY, number, item, key, written_key, row)")
        self.scratch.executemany("INSERT INTO rows VALUES (NULL, ?, ?, ?, ?, ?)", self._records(watcher))
        self.scratch.execute("CREATE INDEX by_item ON rows (item)")
        if not self.items:
            table.problems.raise_any()
            is_chosen = options.item and table.has("item")
            raise InputError(f'No row has the item "{options.item}".' if is_chosen else "The file has no responses.")
        for question, answers in table.labelled_rows.model_answers.items():
            key = self.tests.key_of(question or options.item)
            found = self.found_items.setdefault(key, FoundItem(key))
            found.model_answers = found.model_answers or answers
        if self.has_ids:
            self._merge_repeats()
        else:
            self._prefix = self._file_prefix()

    def rows_of(self, key: str) -> Iterator[tuple[int, str, ScratchRow]]:
        """Each with its number and its response's id, in the file's order."""
        query = "SELECT number, written_key, row FROM rows WHERE item = ? ORDER BY place"
        for number, own, row in self.scratch.execute(query, [self.items[key].place]):
            yield number, self._prefix + own, ScratchRow._make(marshal.loads(row))

    def kind_of(self, key: str) -> str:
        own = self.items[key]
        return own.known.kind if own.known else self.options.kind or ("highlight" if own.has_spans else "math")

    def describe(self, item: Item) -> None:
        """Gives a new item the texts that a platform's file has for it."""
        language = self.items[item.key].language
        if fields := {ITEM_TEXTS[name]: texts[language] for name, texts in self.texts_of(item.key).items()}:
            item.texts.create(language=language, **fields)

    def texts_of(self, key: str) -> dict[str, Any]:
        """The texts that a platform's file has for an item, as `update_item` takes them."""
        found = self.found_items.get(key) or FoundItem(key)
        texts = {
            "prompts": cut_to_length(found.prompt),
            "stimuli": found.stimulus,
            "model_answers": filled_lines("\n".join(found.model_answers)[:MAX_CHARACTERS]),
            "guides": cut_to_length(found.guide),
        }
        return {name: {self.items[key].language: text} for name, text in texts.items() if text}

    def _records(self, watcher: Watcher) -> Iterator[tuple[int, int, str, str, bytes]]:
        table, key_of = self.table, self.tests.key_of
        chosen = item_keys(self.project)(self.options.item)
        has_item, has_response_id = table.has("item"), table.has("response_id")
        for count, row in enumerate(table.rows(), 1):
            if not count % _ROWS_PER_REPORT:
                watcher.progress(table.table.source.share_read)
            attributes, marks = table.attributes(row), row.marks
            item = key_of(row.item) if has_item else chosen
            key = (row.response_id if has_response_id else row.student_id) if self.has_ids else str(count)
            if not self.has_ids:
                said = (row.item, with_plain_line_ends(row.response), row.spans, marks, sorted(attributes.values()))
                self._content.update(ascii(said).encode())
            if (chosen and item and item != chosen) or not self._is_fit(row, item, key):
                continue
            own = self.items.get(item) or self._meet(item, row.language)
            text, spans = row.response, row.spans
            if own.package and text and set(text.split()) <= own.package.hottexts.keys():
                text, spans = own.package.highlight(text.split())
            own.has_spans |= bool(spans)
            own.written_maximum = max(own.written_maximum, table.maximum_of(row))
            own.scored += row.score is not None
            if row.score not in own.scores or row.score2 not in own.scores:
                self._note_scores(row, item, own)
            self.count += 1
            stored = (row.student_id, text, spans, row.language, attributes, marks)
            yield row.number, own.place, composed(key), key, marshal.dumps(stored)

    def _is_fit(self, row: ResponseRow, item: str, key: str) -> bool:
        columns, problems = self.table.columns, self.table.problems
        faults = {
            column: f"it is longer than {limit} characters." if cell else "it is empty."
            for column, cell, limit in (
                (columns.item, item, KEY_LENGTH),
                (self.id_column, key, KEY_LENGTH),
                (columns.student_id, row.student_id or "none", KEY_LENGTH),
                (columns.language, row.language, LANGUAGE_LENGTH),
            )
            if not 0 < len(cell) <= limit
        }
        if "\0" in "".join(row.cells):
            damaged = (column for column, cell in zip(self.table.header, row.cells, strict=True) if "\0" in cell)
            faults |= dict.fromkeys(damaged, "it holds a NUL character, so the file may be damaged.")
        for column, fault in faults.items():
            problems.add(row.number, column or "(no name)", fault)
        return not faults

    def _meet(self, key: str, language: str) -> ItemSummary:
        if len(self.items) == MOST_ITEMS:
            raise InputError(
                f'The column "{self.table.columns.item}" has more than {MOST_ITEMS:,} different items. '
                "If it is the right column, split the file."
            )
        known, given = self._known.get(key), self.options.scale
        found = self.found_items.get(key)
        if not given and found and found.max_score and 0 < found.max_score <= WIDEST_SCALE:
            given = (0, highest_score(found.max_score))
        if known:
            highest = known.max_score if self.options.scale or not given else _raised_maximum(known, given[1])
            given = (known.min_score, highest)
        package = kept_hottexts(known) if known and known.kind == Item.Kind.HIGHLIGHT else None
        self.items[key] = ItemSummary(len(self.items), known, given, language, package)
        return self.items[key]

    def _note_scores(self, row: ResponseRow, item: str, own: ItemSummary) -> None:
        for column, score in ((self.table.columns.score, row.score), (self.table.columns.score2, row.score2)):
            if score is None:
                continue
            if not own.ends or own.ends[0] <= score <= own.ends[1]:
                own.scores.setdefault(score, (row.number, column))
                continue
            remedy = "change the scale in the item's settings" if own.known else "give another scale"
            self.table.problems.add(
                row.number,
                column,
                f'{score} is off the scale of the item "{item}", {own.ends[0]} to {own.ends[1]}. '
                f"Mend it, say what it stands for if it is a code, or {remedy}.",
            )

    def _merge_repeats(self) -> None:
        """Leaves one row for each id."""
        self.scratch.execute("CREATE INDEX by_key ON rows (item, key)")
        self.scratch.execute(
            "CREATE TABLE repeats AS SELECT item, key, place, number, row FROM rows JOIN "
            "(SELECT item, key FROM rows GROUP BY item, key HAVING count(*) > 1) USING (item, key)"
        )
        # A log holds each state of a student's highlight or sequence, and the last is their response.
        is_log = [not self.table.has("response_id") and self.kind_of(key) != Item.Kind.MATH for key in self.items]
        repeats = self.scratch.execute("SELECT * FROM repeats ORDER BY item, key, place")
        for (item, key), group in groupby(repeats, itemgetter(0, 1)):
            first_place, first, kept = 0, 0, b""
            for *_, place, number, later in group:
                if not kept:
                    first_place, first, kept = place, number, later
                    continue
                self.scratch.execute("DELETE FROM rows WHERE place = ?", [place])
                self.count -= 1
                if _says_the_same(ScratchRow._make(marshal.loads(kept)), ScratchRow._make(marshal.loads(later))):
                    continue
                self.has_repeats = not self.table.has("response_id")
                if is_log[item]:
                    kept, self.replaced = later, self.replaced + 1
                    self.scratch.execute("UPDATE rows SET row = ? WHERE place = ?", [later, first_place])
                else:
                    message = f'"{shortened(key)}" is also in row {first}, with other content.'
                    if self.has_repeats:
                        message += " If these are attempts, choose the first, the last or all under Attempts."
                    self.table.problems.add(number, self.id_column, message)

    def _file_prefix(self) -> str:
        """With no ids, a row is known by its table and its place, so that the table adds nothing a second time.

        The table is known by what it says, however it was saved. Earlier releases went by the file's bytes.
        """
        by_bytes = f"{self.digest[:8]}-"
        earlier = self.project.imports.filter(digest=self.digest)
        is_old = earlier and Response.objects.filter(batch__in=earlier, key__startswith=by_bytes).exists()
        return by_bytes if is_old else f"{self._content.hexdigest()[:8]}-"


def _raised_maximum(item: Item, max_score: Score) -> Score:
    """The item's highest score, or a file's higher maximum if nothing has been scored on the item yet."""
    is_wider = item.max_score < max_score <= item.min_score + WIDEST_SCALE
    if not is_wider or item.versions.exists() or Rating.objects.active().filter(response__item=item).exists():
        return item.max_score
    return max_score


def same_student(one: str, other: str) -> bool:
    """Of two rows with one response id. Either may name none, and a spreadsheet may have dropped leading zeros."""
    return not (one and other) or composed(one).lstrip("0") == composed(other).lstrip("0")


def _says_the_same(one: ScratchRow, other: ScratchRow) -> bool:
    is_alike = same_text(one.text, other.text) and (one.spans, one.marks) == (other.spans, other.marks)
    return is_alike and same_student(one.student_id, other.student_id)
