"""Finds a project's students, who are the different student ids of its responses, and what they are called."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.fields.json import KeyTextTransform

from scoring.db.queries import containing
from scoring.engine.tables.names import plain_name, role_of
from scoring.models import Item, Project, Response

_NAME_ROLES = ("name", "first_name", "last_name")


def named_responses(items: Collection[Item]) -> QuerySet[Response]:
    """Gives every revision of the responses that name a student, in the form that the index `by_student` serves."""
    return Response.objects.filter(item__in=[item.pk for item in items]).exclude(student_id="")


def next_students(items: Sequence[Item], count: int, *, beyond: str = "", is_backward: bool = False) -> list[str]:
    """Gives the ids that come after `beyond`, or before it, the nearest first.

    It reads about `count` index entries for each item, however many students there are. The database makes every
    comparison, since it may not order text as Python does.
    """
    onward, within, order = ("lt", "gte", "-student_id") if is_backward else ("gt", "lte", "student_id")
    bounds = {f"student_id__{onward}": beyond} if beyond else {}

    def in_order(among: Sequence[Item]) -> QuerySet[Response, str]:
        responses = named_responses(among).filter(is_current=True, **bounds)
        return responses.order_by(order).values_list("student_id", flat=True).distinct()

    for item in items:
        if edge := list(in_order([item])[count - 1 : count]):
            bounds[f"student_id__{within}"] = edge[0]
    return list(in_order(items)[:count])


def matching_students(project: Project, items: Sequence[Item], words: str, count: int) -> list[str]:
    """Gives the first ids of the students who have each of the words in their id or their name."""
    headers = project.imports.values_list("attribute_names", flat=True)
    columns = {column for header in headers for column in header if _name_role(column)}
    names: dict[str, Any] = {f"name_{at}": KeyTextTransform(column, "attributes") for at, column in enumerate(columns)}
    responses = named_responses(items).filter(is_current=True).alias(**names)
    for word in words.replace(",", " ").split():
        responses = responses.filter(Q(*(containing(word, field) for field in ("student_id", *names)), _connector=Q.OR))
    return list(responses.order_by("student_id").values_list("student_id", flat=True).distinct()[:count])


def name_in(attributes: Mapping[str, str]) -> str:
    """Gives the student's name from a response's other columns, or an empty text."""
    first, whole, last = (
        next((cell for column, cell in attributes.items() if _name_role(column) == role), "")
        for role in ("first_name", "name", "last_name")
    )
    # Beside a first or a last name, "Name" is the other half.
    parts = (first, last) if first and last else (first, whole, last)
    return " ".join(filter(None, parts))


def _name_role(column: str) -> str:
    role = "name" if plain_name(column) == "student" else role_of(column)  # As Canvas's gradebook calls it.
    return role if role in _NAME_ROLES else ""
