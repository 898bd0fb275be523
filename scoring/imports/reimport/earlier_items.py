"""A file that names no item may be a corrected copy of an item's responses, saved under another name."""

from contextlib import suppress
from itertools import islice

from django.db.models import Count

from scoring.engine.errors import InputError
from scoring.engine.tables.responses import ResponseRow, ResponseTable
from scoring.imports.reimport.row_matching import RowPrint, match_rows
from scoring.models import Item, Project, Response
from scoring.projects.items import item_keys

_COMPARED_ROWS = 300
_COMPARED_ITEMS = 3


def corrected_item(project: Project, table: ResponseTable, guessed_key: str) -> Item | None:
    """The item whose first responses are mostly the table's first rows. None if an item has the guessed id."""
    if not table.has_text or project.items.filter(key=item_keys(project)(guessed_key)).exists():
        return None
    rows: list[ResponseRow] = []
    with suppress(InputError):  # The full reading reports it.
        rows = list(islice(table.rows(), _COMPARED_ROWS))
    texts = [row.response for row in rows]
    # Every class has a student 1, so such ids would replace another class's responses with no question asked.
    is_numbered = any((row.response_id or row.student_id).lstrip("0") == "1" for row in rows)
    sought = {text for text in texts if text and "\0" not in text}  # PostgreSQL refuses a NUL in a query.
    shared = Response.objects.filter(item__project=project, revision=1, text__in=sought)
    likeliest = shared.values_list("item").annotate(count=Count("text", distinct=True)).order_by("-count", "-item")
    for item_id, _ in likeliest[:_COMPARED_ITEMS]:
        first = Response.objects.filter(item=item_id, revision=1).order_by("pk")[:_COMPARED_ROWS]
        _, overlap = match_rows(_prints(list(first.values_list("text", flat=True))), _prints(texts))
        if overlap.is_certain if is_numbered else overlap.is_same_table:
            return project.items.get(pk=item_id)
    return None


def _prints(texts: list[str]) -> list[RowPrint]:
    return [RowPrint(text, None, len(text)) for text in texts]
