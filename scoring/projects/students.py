"""Finds a student's responses by whatever an owner knows of them: an id, a name or an email address."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from scoring.engine.errors import InputError
from scoring.engine.tables.names import STUDENT_ROLES, role_of
from scoring.engine.text import composed, unicode_forms
from scoring.engine.traces import Traces, words_of
from scoring.models import Project, Response

MOST_RESPONSES = 900
"""Of one student. More than that is an id that many share."""
MOST_MATCHES = 20
_LONGEST_NAME = 200
_NAMING_COLUMN = re.compile(r"name|nom|apellido|mail|login|user|student|pupil|phone|address|(\b|_)id\b", re.IGNORECASE)
STUDENT_ID = "Student id"
RESPONSE_ID = "Response id"
Cell = tuple[str, str]
"""A column's name, and what it holds."""


@dataclass
class Match:
    """Someone who may be the student. Responses that name no student are told apart by the cells that matched."""

    student_id: str
    cells: tuple[Cell, ...]
    is_exact: bool
    """Their id is just what was written."""
    is_by_id: bool
    response_ids: list[int] = field(default_factory=list)
    """Of use only where there is no student id."""

    @property
    def handle(self) -> str:
        """Names it in a form, and stays the same from one search to the next."""
        return ascii(composed(self.student_id) or self.cells)


class StudentSearch(NamedTuple):
    matches: list[Match]
    """The exact ones first."""
    is_cut_short: bool
    """Too many students have it in their other columns, so those are left out."""


def find_students(project: Project, written: str) -> StudentSearch:
    """Looks in the ids and the other columns. It also looks for the email addresses of the students that it finds."""
    search = _search(project, [written])
    exact = responses_of(project, [match for match in search.matches if match.is_exact])
    cells = {cell for columns in exact.values_list("attributes", flat=True) for cell in columns.values()}
    if addresses := sorted(cell for cell in cells if re.fullmatch(r"\S+@\S+", cell)):
        wider = _search(project, [written, *addresses])
        return search if wider.is_cut_short else wider
    return search


def _search(project: Project, sought: Sequence[str]) -> StudentSearch:
    found: dict[str, Match] = {}
    phrases = {words_of(text) or text for text in sought}
    written = composed(sought[0])
    for pk, student_id, key, attributes in _rows(project, unicode_forms(sought[0])):
        ids = {STUDENT_ID: student_id, RESPONSE_ID: key}
        by_id = _equal_cells(ids, phrases)[:1]
        if cells := by_id or _equal_cells(attributes, phrases) or _cells_with_words(ids | attributes, written):
            match = Match(student_id, cells, composed(student_id or key) == written, bool(by_id))
            found.setdefault(match.handle, match).response_ids.append(pk)
    matches = sorted(found.values(), key=lambda match: (not match.is_exact, not match.is_by_id, match.handle))
    if len(matches) <= MOST_MATCHES:
        return StudentSearch(matches, is_cut_short=False)
    return StudentSearch([match for match in matches if match.is_by_id][:MOST_MATCHES], is_cut_short=True)


def _rows(project: Project, keys: Collection[str] = ()) -> Iterator[tuple[int, str, str, dict[str, str]]]:
    """The pk, student id, response id and other columns of each response that names no student or has one of `keys`.

    The rest are many and mostly alike, so each student's come once, with no pk and no response id.
    """
    responses = Response.objects.filter(item__project=project)
    single = responses.filter(Q(student_id="") | Q(key__in=keys))
    yield from single.values_list("pk", "student_id", "key", "attributes").iterator()
    students = responses.exclude(student_id="").values_list("student_id", "attributes").distinct()
    yield from ((0, student_id, "", attributes) for student_id, attributes in students.iterator())


def _equal_cells(columns: Mapping[str, str], phrases: Collection[object]) -> tuple[Cell, ...]:
    short = ((name, cell) for name, cell in columns.items() if 0 < len(cell) <= _LONGEST_NAME)
    return tuple(sorted(((name, cell) for name, cell in short if (words_of(cell) or cell) in phrases), reverse=True))


def _cells_with_words(columns: Mapping[str, str], written: str) -> tuple[Cell, ...]:
    """A name may be written in another order or in part, or be spread over two columns."""
    wanted = set(words_of(written))
    if not wanted or not all(map(str.isalpha, wanted)):
        return ()
    cells = [(name, cell) for name, cell in columns.items() if len(cell) <= _LONGEST_NAME]
    cells = [(name, cell) for name, cell in cells if not wanted.isdisjoint(words_of(cell))]
    return tuple(sorted(cells)) if wanted <= {word for _, cell in cells for word in words_of(cell)} else ()


def responses_of(project: Project, matches: Collection[Match]) -> QuerySet[Response]:
    """Gives all their responses, with every revision."""
    in_project = Response.objects.filter(item__project=project)
    student_ids = {form for match in matches if match.student_id for form in unicode_forms(match.student_id)}
    unnamed = [pk for match in matches if not match.student_id for pk in match.response_ids][: MOST_RESPONSES + 1]
    named = in_project.filter(Q(student_id__in=student_ids) | Q(pk__in=unnamed))
    if len(keys := list(named.values_list("key", flat=True)[: MOST_RESPONSES + 1])) > MOST_RESPONSES:
        raise InputError(f"More than {MOST_RESPONSES} responses have this id, so it is not one student's.")
    return in_project.filter(Exists(named.filter(item=OuterRef("item"), key=OuterRef("key"))), key__in=set(keys))


def naming_cells(attributes: Mapping[str, str]) -> set[str]:
    """Gives those of a response's other columns that may say who wrote it: names, ids and addresses."""
    return {
        cell
        for name, cell in attributes.items()
        if "@" in cell or _NAMING_COLUMN.search(name) or role_of(name) in (*STUDENT_ROLES, "first_name", "last_name")
    }


def traces_of(project: Project, written: str, matches: Collection[Match]) -> Traces:
    """Gathers the names and texts that belong to these students and to nobody else in the project."""
    responses = list(responses_of(project, matches))
    pks = {response.pk for response in responses}
    cells = {cell for match in matches for _, cell in match.cells}
    for response in responses:
        cells |= naming_cells(response.attributes)
    ids = {response.student_id for response in responses}
    ids |= {match.cells[0][1] for match in matches if match.is_by_id and not match.student_id}
    parts = {word for cell in cells for word in cell.replace(",", " ").split() if word[0].isupper()}
    for pk, student_id, _, attributes in _rows(project) if cells - ids or parts else ():
        if not (student_id in ids if student_id else pk in pks):
            cells -= {student_id, *attributes.values()}
            parts -= {*" ".join([student_id, *attributes.values()]).replace(",", " ").split()} if parts else set()
    # A first name and a surname may each be shared, and together be one student's.
    if not matches or len(written.split()) > 1:
        cells.add(written)
    texts = {response.text for response in responses}
    others = Response.objects.filter(item__project=project, text__in=texts).exclude(pk__in=pks)
    texts -= set(others.values_list("text", flat=True).distinct())
    return Traces(ids | cells, texts, {response.key for response in responses}, parts)
