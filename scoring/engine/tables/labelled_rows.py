"""Finds the rows of a long table that are no student's: an answer key, maximums, averages and totals."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from scoring.engine.tables.found import listed
from scoring.engine.tables.wide.platforms import HEADING_ROW, LABELLED_ROWS, SUMMARY_ROW, ColumnContent
from scoring.engine.tables.wide.rows import has_words, labelled_part

_LABEL = re.compile(
    "(?:{})[: ]*".format("|".join([*(pattern for _, pattern in LABELLED_ROWS), SUMMARY_ROW, HEADING_ROW, "key"])), re.I
)
"""A quick test, since every row is asked."""
_TOTAL = re.compile(
    r"(?:(?:grand|test|quiz|note|score|nota|puntuación) )?total[es]?(?:[ _](?:score|points|marks?))?:?"
    r"|overall(?: score)?|summe|gesamt(?:punkt\w+)?",
    re.I,
)
_ALSO_NAMES = ("sum", "media")
_LONGEST_NAME = 6
_MOST_NAMED = 1_000


def _is_label(cell: str) -> bool:
    """Every label has a letter, and most ids have none."""
    return bool(cell and not cell.isdigit() and _LABEL.fullmatch(cell))


class LabelledRows:
    """`naming` has the places of the columns that name a student, and `text` those that hold a response."""

    def __init__(self, naming: Iterable[int], text: Iterable[int], item: int | None) -> None:
        self._naming, self._text, self._item = list(naming), list(text), item
        self._labels: Counter[str] = Counter()
        self._answered: set[str] = set()
        self.model_answers: dict[str, list[str]] = defaultdict(list)
        """What an answer key gives, by the cell of its item."""

    def takes(self, cells: list[str]) -> bool:
        """Whether the row is no student's. It is then counted for `notes`."""
        if total := self._total_of_student(cells):
            self._count(total)
            return True
        place, label = self._label_of(cells)
        if not label:
            return False
        texts = [cells[at].strip() for at in self._text if cells[at].strip()]
        part = self._part_of(label, place, cells, texts)
        if part == ColumnContent.MODEL_ANSWER and len(self.model_answers) < _MOST_NAMED:
            self.model_answers["" if self._item is None else cells[self._item].strip()].append(" ".join(texts))
        if part:
            self._count(label)
        return bool(part)

    def _count(self, label: str) -> None:
        self._labels[label if len(self._labels) < _MOST_NAMED else "…"] += 1

    def _total_of_student(self, cells: list[str]) -> str:
        """The row's item, if that is called "Total" or the like and nobody has answered it so far."""
        item = "" if self._item is None else cells[self._item].strip()
        if not (self._text and _TOTAL.fullmatch(item)):
            return ""
        if any(cells[at].strip() for at in self._text):
            self._answered.add(item)
        return "" if item in self._answered else item

    def _label_of(self, cells: list[str]) -> tuple[int, str]:
        is_named = False
        for place in self._naming:
            label = cells[place].strip()
            # Beside an id, a short word such as "Key" or "Mode" is a name.
            if _is_label(label) and not (is_named and len(label) <= _LONGEST_NAME):
                return place, label
            is_named |= bool(label)
        first = "" if is_named or 0 in self._text else cells[0].strip()
        return 0, first if _is_label(first) else ""

    def _part_of(self, label: str, place: int, cells: list[str], texts: list[str]) -> ColumnContent | None:
        others = [cell for at, cell in enumerate(cells) if at not in (place, self._item)]
        if place not in self._naming:  # An item or a topic may be called "Mean" too.
            is_bare = not texts and any(map(str.strip, others)) and not any(map(has_words, others))
            if not is_bare and (place == self._item or not self._naming):
                return None
        if label.casefold() in _ALSO_NAMES and texts:
            return None
        if label.casefold() == "key":
            return ColumnContent.MODEL_ANSWER
        is_heading = re.fullmatch(HEADING_ROW, label, re.I)  # A "Group 3" with a score has answered as one.
        return labelled_part(label, others if is_heading else texts)

    def notes(self) -> list[str]:
        """Names and counts the rows that were taken."""
        if not self._labels:
            return []
        labels = listed(list(self._labels))
        return [f"Rows that hold no student's response are left out: {self._labels.total():,}, labelled {labels}."]
