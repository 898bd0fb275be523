"""Compares rows of a file with the stored responses that they stand for."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from scoring.engine.spans import written_spans
from scoring.engine.tables.cells import column_key
from scoring.engine.tables.responses import AS_WRITTEN, Mark, ResponseTable
from scoring.engine.text import same_text
from scoring.imports.reimport.changes import Correction, Corrections, Kind
from scoring.imports.scratch_db import ScratchRow
from scoring.models import Code, FinalScore, Rating
from scoring.scores.export import export_rows

NO_MARK: Mark = (None, "")
STORED = (
    *("pk", "key", "revision", "student_id", "text", "spans", "language", "attributes", "partition", "batch"),
    *("final__source", "final__score", "final__code"),
)
"""The fields of a stored response that a comparison needs."""
_ABOVE_IMPORTED = FinalScore.Source.values[: FinalScore.Source.values.index(FinalScore.Source.IMPORTED)]
_SIGNS_OF_AN_EXPORT = {"final_score", "provisional", "machine_score"}


class Details(NamedTuple):
    """What is stored of a response beside its text."""

    student_id: str
    language: str
    attributes: dict[str, str]


class AttributeColumns:
    """Which of a table's other columns may change a stored response, and under which names."""

    def __init__(self, table: ResponseTable) -> None:
        names = table.other_columns
        self.keys = {name: column_key(name) for name in names}
        if set(names) >= _SIGNS_OF_AN_EXPORT:  # Its results are worked out here, and describe no response.
            results = {*next(export_rows([])), "highlighted"}
            kept = (name for name in names if name not in results and not name.startswith("trait:"))
            self.keys = {name: column_key(name.removeprefix("attribute:")) for name in kept}

    def stored_names(self, attributes: dict[str, str]) -> dict[str, str]:
        """For each column, the name that these attributes have for it. Case and spaces do not matter."""
        if self.keys.keys() <= attributes.keys():
            return {name: name for name in self.keys}
        by_key = {column_key(name): name for name in attributes}
        return {name: name if name in attributes else by_key.get(key, name) for name, key in self.keys.items()}


def ratings_of(response_ids: list[int]) -> dict[int, list[Any]]:
    """The active ratings that were given to each response itself, the latest last."""
    ratings: dict[int, list[Any]] = defaultdict(list)
    if not response_ids:
        return ratings
    active = Rating.objects.active().filter(response__in=response_ids).exclude(source=Rating.Source.CLUSTER)
    fields = ("response", "source", "is_second", "score", "code", "batch")
    for rating in active.order_by("pk").values_list(*fields, named=True):
        ratings[rating.response].append(rating)
    return ratings


class Comparison:
    """Of one row and its stored response, which has the fields `STORED`. Each method notes what would change."""

    def __init__(
        self,
        changes: Corrections,
        table: ResponseTable,
        *,
        item: str,
        number: int,
        row: ScratchRow,
        old: Any,
        ratings: Iterable[Any],
    ) -> None:
        self._changes, self._table, self._item = changes, table, item
        self.number, self.row, self.old = number, row, old
        self._by_raters = [rating for rating in ratings if rating.source != Rating.Source.IMPORTED]
        self.imported = {rating.is_second: rating for rating in ratings if rating.source == Rating.Source.IMPORTED}
        """The latest imported ratings, by whether they are second scores."""

    def details(self, columns: AttributeColumns) -> Details:
        """As they will be. An empty cell leaves the stored value."""
        old, row = self.old, self.row
        if row.student_id and not old.student_id:
            self._note(Kind.ATTRIBUTE, "student id", "", row.student_id)
        # A language that was only found does not overrule the one that a response has, unless that was blank.
        is_said = self._table.has_text and (
            self._table.is_language_chosen or (row.text and not (old.text or old.spans))
        )
        language = row.language if self._table.has("language") or is_said else old.language
        if language != old.language:
            self._note(Kind.ATTRIBUTE, "language", old.language, language)
        attributes = dict(old.attributes)
        for column, name in columns.stored_names(old.attributes).items():
            stored, cell = attributes.get(name, ""), row.attributes.get(column, "")
            if stored and not cell:
                self._note(Kind.EMPTIED, name, stored, "")
            elif stored != cell and not same_text(stored, cell):
                self._note(Kind.ATTRIBUTE, name, stored, cell)
                attributes[name] = cell
        self._follow_partial_credit(attributes)
        return Details(old.student_id or row.student_id, language, attributes)

    def _follow_partial_credit(self, attributes: dict[str, str]) -> None:
        """It is kept although it has no column of its own, until a score takes its place."""
        for name, mark in zip(AS_WRITTEN.values(), self.row.marks, strict=True):
            stored, written = attributes.get(name, ""), self.row.attributes.get(name, "")
            if written and written != stored:
                self._note(Kind.ATTRIBUTE, name, stored, written)
                attributes[name] = written
            elif stored and not written and mark != NO_MARK and name not in self._table.other_columns:
                self._note(Kind.ATTRIBUTE, name, stored, "")
                del attributes[name]

    def new_marks(self) -> tuple[Mark, Mark]:
        """For a text that stays: the row's scores, less those that are there already."""
        return self._new_mark(is_second=False), self._new_mark(is_second=True)

    def note_revision(self) -> None:
        """For a text that is replaced. Its ratings are set aside, and only the row's scores go with the new text."""
        old, row = self.old, self.row
        if same_text(old.text, row.text):
            self._note(Kind.TEXT, "highlight", written_spans(old.spans), written_spans(row.spans))
        else:
            self._note(Kind.TEXT, "response", old.text, row.text)
        for rating in self._by_raters:
            self._note(Kind.SET_ASIDE, _named(rating.source), _written((rating.score, rating.code)), "")
        if old.final__source == FinalScore.Source.CLUSTER:
            self._note(Kind.SET_ASIDE, _named(old.final__source), self._final(), "")
        for is_second, mark in zip((False, True), row.marks, strict=True):
            stored = self._stored_mark(is_second)
            if mark != stored:
                kind = Kind.SET_ASIDE if mark == NO_MARK else Kind.SCORE_ADDED if stored == NO_MARK else Kind.SCORE
                self._note(kind, _score_name(is_second), _written(stored), _written(mark))

    def _new_mark(self, *, is_second: bool) -> Mark:
        mark, stored, what = self.row.marks[is_second], self._stored_mark(is_second), _score_name(is_second)
        if mark == stored:
            return NO_MARK
        if mark == NO_MARK:
            if self._table.has("score2" if is_second else "score"):
                self._note(Kind.EMPTIED, what, _written(stored), "")
            return NO_MARK
        self._note(Kind.SCORE_ADDED if stored == NO_MARK else Kind.SCORE, what, _written(stored), _written(mark))
        source = self.old.final__source
        if not is_second and self._final() != _written(mark):
            if source in _ABOVE_IMPORTED:
                self._note(Kind.NOT_FINAL, _named(source), self._final(), _written(mark))
            elif source == FinalScore.Source.CLUSTER:
                self._note(Kind.DECISION, _named(source), self._final(), _written(mark))
        return mark

    def _stored_mark(self, is_second: bool) -> Mark:
        rating = self.imported.get(is_second)
        return (rating.score, rating.code) if rating else NO_MARK

    def _final(self) -> str:
        return _written((self.old.final__score, self.old.final__code))

    def _note(self, kind: Kind, what: str, old: str, new: str) -> None:
        self._changes.add(Correction(kind, self.number, self._item, self.old.key, what, old, new, self.old.pk))


def _written(mark: Mark) -> str:
    score, code = mark
    return str(Code(code).label) if code else "" if score is None else str(score)


def _named(source: str) -> str:
    return str(Rating.Source(source).label).lower()


def _score_name(is_second: bool) -> str:
    return "second score" if is_second else "score"
