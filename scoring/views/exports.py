from collections.abc import Sequence
from itertools import chain

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from scoring.access import Ability, item_access, project_access
from scoring.engine.tables.writing import csv_chunks
from scoring.exporting import export_rows
from scoring.finals import summarise_finals
from scoring.models import Item

_BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel garbles accents.


def export_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.EXPORT)
    return render(request, "scoring/export.html", access.context(item=item, finals=summarise_finals(item)))


def item_scores(request: HttpRequest, item_id: int) -> StreamingHttpResponse:
    item, _ = item_access(request, item_id, Ability.EXPORT)
    return _download([item], item.key)


def project_scores(request: HttpRequest, project_id: int) -> StreamingHttpResponse:
    project = project_access(request, project_id, Ability.EXPORT).project
    return _download(list(project.items.select_related("version")), project.name)


def attachment(name: str, ending: str) -> dict[str, str]:
    """The header that makes a browser save a file named after something that a user typed."""
    file_name = f"{slugify(name, allow_unicode=True) or 'mpt'}-{ending}"
    return {"Content-Disposition": content_disposition_header(as_attachment=True, filename=file_name) or ""}


def _download(items: Sequence[Item], name: str) -> StreamingHttpResponse:
    chunks = chain([_BYTE_ORDER_MARK], csv_chunks(export_rows(items)))
    return StreamingHttpResponse(chunks, content_type="text/csv; charset=utf-8", headers=attachment(name, "scores.csv"))
