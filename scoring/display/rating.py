"""What a rater needs beside a response, whichever page they score it on."""

import re
from collections import defaultdict
from collections.abc import Sequence

from scoring.engine.points import Score
from scoring.engine.question_columns.grounds import Ground, variant_of
from scoring.engine.question_columns.names import NameKind, kind_of_name
from scoring.engine.rubric import Rubric
from scoring.models import Item, Response
from scoring.projects.access import Access
from scoring.reports.cache import cached, responses_stamp
from scoring.scores.attributes import shown_attributes
from scoring.scores.question_columns import columns_of_question, columns_of_rubric, grounds_of

_WORD = re.compile(r"[^\W\d_]+")
_LONG_NUMBER = re.compile(r"(?<![.,\d])\d{5}")
_WORDS_ALONE = re.compile(r"\D{4,}")
_DISTINCT_AS_IDS = 0.9
"""Of the number of students. It is below 1, since a file may have a few ids twice."""


def score_descriptors(item: Item) -> list[tuple[Score, str]]:
    """Gives each level of the rubric in use that has a descriptor, the highest first."""
    rubric = item.version.any_rubric if item.version else None
    levels = rubric.levels if isinstance(rubric, Rubric) else ()
    return sorted({(level.score, level.descriptor) for level in levels if level.descriptor}, reverse=True)


def columns_kept_from(access: Access | None, item: Item) -> set[str]:
    """Gives the columns in doubt that a shielded rater does not see, since they would tell who wrote a response."""
    unexplained = _unexplained_columns(access, item)
    if not unexplained:
        return set()
    return cached(("identifying", unexplained, responses_stamp(item)), lambda: _identifying(item, unexplained))


def _unexplained_columns(access: Access | None, item: Item) -> tuple[str, ...]:
    """Those in doubt that may describe the student. One named like "price", or in the prompt's words, does not."""
    if not (access and access.is_shielded):
        return ()
    doubted = {column for column, ground in grounds_of(item).items() if ground is Ground.DOUBT}
    unknown = {column for column in doubted if kind_of_name(column) is not NameKind.GIVEN}
    unknown -= set(columns_of_rubric(item))
    prompts = " ".join(item.texts.values_list("prompt", flat=True)) if unknown else ""
    words = set(_WORD.findall(prompts.casefold()))
    return tuple(sorted(column for column in unknown if not _is_worded_in(column, words)))


def _is_worded_in(column: str, words: set[str]) -> bool:
    name = set(_WORD.findall(column.casefold()))
    return bool(name) and name <= words


def _identifying(item: Item, columns: tuple[str, ...]) -> set[str]:
    """Those of the columns whose cells could be students' ids or names."""
    students: dict[str, set[str]] = defaultdict(set)
    cells: dict[str, set[str]] = defaultdict(set)
    for student_id, key, attributes in item.current_responses().values_list("student_id", "key", "attributes"):
        for column, cell in zip(columns, variant_of(attributes, columns), strict=True):
            if cell:
                students[column].add(student_id or key)
                cells[column].add(cell)
    return {column for column in cells if _could_be_ids(cells[column], len(students[column]))}


def _could_be_ids(cells: set[str], students: int) -> bool:
    """Words and long numbers count even if they repeat, since a file may have several attempts and no other id."""
    is_distinct = len(cells) >= _DISTINCT_AS_IDS * students
    return is_distinct or all(map(_LONG_NUMBER.search, cells)) or any(map(_WORDS_ALONE.fullmatch, cells))


def student_numbers(response: Response, item: Item, access: Access | None = None) -> list[tuple[str, str]]:
    """Gives the name and this student's cell of each column that is part of the question.

    A shielded rater is not told the name of one that may describe the student. A bare number says nothing of them.
    """
    kept = columns_kept_from(access, item)
    columns = tuple(column for column in columns_of_question(item) if column not in kept)
    unnamed = [column for column in _unexplained_columns(access, item) if column not in kept]
    names = [f"number {unnamed.index(column) + 1}" if column in unnamed else column for column in columns]
    return list(zip(names, variant_of(response.attributes, columns), strict=True))


def attributes_for(item: Item, access: Access, responses: Sequence[Response]) -> dict[int, dict[str, str]]:
    """Gives the `shown_attributes`, by id. A shielded rater gets only those that are part of the question."""
    if access.is_shielded:
        return {response.pk: dict(student_numbers(response, item, access)) for response in responses}
    return shown_attributes(item, access, responses)
