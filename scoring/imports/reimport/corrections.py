"""A correction is a revision with the same text, and other attributes or another language.

No response is edited, so it is a new row. People's work was on the text, and so passes to the new row.
"""

from django.apps import apps
from django.db import connection
from django.db.models import RESTRICT, Exists, OuterRef, QuerySet, Subquery

from scoring.db.bulk import batched
from scoring.models import Item, Response
from scoring.projects.owned_rows import Reference, references, target_of

_OF_ONE_REVISION = ("scoring.MachineScore", "scoring.Estimate", "scoring.FinalScore", "api.Change")
"""A rubric may read the attributes, so scores are worked out afresh."""


def corrections_among(responses: QuerySet[Response], item: Item) -> QuerySet[Response]:
    """Those that have the text of the item's revision before them."""
    return responses.filter(Exists(_same_text_before(item)), revision__gt=1)


def corrected_by(responses: QuerySet[Response], item: Item) -> dict[int, int]:
    """For each of these that is a correction, the id of the revision before it."""
    return dict(corrections_among(responses, item).values_list("pk", Subquery(_same_text_before(item).values("pk"))))


def _same_text_before(item: Item) -> QuerySet[Response]:
    return Response.objects.filter(
        item=item,
        key=OuterRef("key"),
        revision=OuterRef("revision") - 1,
        text=OuterRef("text"),
        spans=OuterRef("spans"),
    )


def pass_on_work(successors: dict[int, int]) -> None:
    """Ratings, decisions, checks and all else that refers to a response go to its successor, by their ids.

    The caller holds the item's lock, has stopped its jobs, and refreshes the successors' final scores.
    """
    fields = [
        field
        for model in apps.get_models(include_auto_created=True)
        if model._meta.label not in _OF_ONE_REVISION
        for field in references(model)
        if target_of(field) is Response
    ]
    for ids in batched(successors):
        languages = _languages(ids) | _languages([successors[pk] for pk in ids])
        in_same_language = [pk for pk in ids if languages[pk] == languages[successors[pk]]]
        for field in fields:
            # A response's place in a cluster holds for one language only.
            is_place = field.primary_key or field.remote_field.on_delete is RESTRICT
            rows = field.model._base_manager.filter(**{f"{field.name}__in": in_same_language if is_place else ids})
            referred = set(rows.values_list(field.name, flat=True))
            _redirect(field, [(successors[pk], pk) for pk in referred])


def _languages(ids: list[int]) -> dict[int, str]:
    return dict(Response.objects.filter(pk__in=ids).values_list("pk", "language"))


def _redirect(field: Reference, new_and_old: list[tuple[int, int]]) -> None:
    """In one call, since the ORM would build a query for each response."""
    table, column = map(connection.ops.quote_name, (field.model._meta.db_table, str(field.column)))
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {table} SET {column} = %s WHERE {column} = %s", new_and_old)
