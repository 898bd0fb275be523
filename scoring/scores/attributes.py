"""Which of a response's attributes someone is shown.

A file with a column for each question is imported once for each item. Each response then has the student's answers to
the other items among its attributes, and some of those are held out.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from scoring.db.bulk import batched
from scoring.models import Item, Response
from scoring.projects.access import Ability, Access
from scoring.reports.cache import cached, responses_stamp

_SAMPLED = 200
_NEARLY_ALL = 0.8
_NO_COINCIDENCE = 20
"""A cell of this many characters does not equal an answer by chance, as a score or a code may."""


class _Row(NamedTuple):
    pk: int
    key: str
    student_id: str
    text: str
    attributes: dict[str, str]

    def is_by_writer_of(self, other: "_Row") -> bool:
        """With no ids to go by, two responses from one row of a file have each other's text as an attribute."""
        if self.student_id and other.student_id:
            return self.student_id == other.student_id
        return self.key == other.key or self.text in other.attributes.values()


def shown_attributes(item: Item, access: Access, responses: Sequence[Response]) -> dict[int, dict[str, str]]:
    """By id, of responses that `HiddenScores.mark` has marked.

    An author gets no answer to another item. A rater gets none where the score is hidden, since one may hold a score.
    """
    if access.can(Ability.REVIEW):
        return {response.pk: {} if vars(response)["is_hidden"] else response.attributes for response in responses}
    rows = [_Row(*(getattr(response, name) for name in _Row._fields)) for response in responses]
    columns = answer_columns(item)
    held_out = defaultdict(set)
    for row, name in _answers_among(item, rows, Response.Partition.HELD_OUT):
        held_out[row.pk].add(name)
    return {row.pk: without(row.attributes, columns | held_out[row.pk]) for row in rows}


def without(attributes: Mapping[str, str], names: set[str]) -> dict[str, str]:
    return {name: cell for name, cell in attributes.items() if name not in names}


def answer_columns(item: Item) -> set[str]:
    """The attributes that hold students' answers to the project's other items."""
    latest = Response.objects.order_by("-pk").filter(item__project=item.project_id).exclude(item=item)
    if not (last := latest.values_list("pk", flat=True).first()):
        return set()
    return cached(("answer columns", responses_stamp(item), last), lambda: _answer_columns(item))


def _answer_columns(item: Item) -> set[str]:
    """Judged on responses from all through the item."""
    ids = list(item.current_responses().exclude(attributes={}).order_by("pk").values_list("pk", flat=True))
    sample = item.responses.filter(pk__in=ids[:: len(ids) // _SAMPLED + 1])
    rows = [_Row(*values) for values in sample.values_list(*_Row._fields)]
    filled = Counter(name for row in rows for name in row.attributes)
    answers = list(_answers_among(item, rows, *Response.Partition))
    matched = Counter(name for _, name in answers)
    return {
        name
        for row, name in answers
        if matched[name] >= _NEARLY_ALL * filled[name] or len(row.attributes[name]) >= _NO_COINCIDENCE
    }


def _answers_among(item: Item, rows: Sequence[_Row], *partitions: str) -> Iterator[tuple[_Row, str]]:
    """Each attribute whose cell is the same student's response to another item, with its row."""
    elsewhere = Response.objects.filter(item__project=item.project_id, partition__in=partitions).exclude(item=item)
    if all(students := {row.student_id for row in rows}):
        elsewhere = elsewhere.filter(student_id__in={"", *students})
    by_text = defaultdict(list)
    for cells in batched({cell for row in rows for cell in row.attributes.values()}):
        for values in elsewhere.filter(text__in=cells).values_list(*_Row._fields).iterator():
            other = _Row(*values)
            by_text[other.text].append(other)
    for row in rows:
        for name, cell in row.attributes.items():
            if any(map(row.is_by_writer_of, by_text[cell])):
                yield row, name
