from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from scoring.engine.tables.writing import Format
from scoring.models import Event, Item
from scoring.projects.access import Ability, item_access, project_access
from scoring.projects.audit_log import record
from scoring.scores.export import export_chunks
from scoring.scores.final import summarise_finals


def export_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.EXPORT)
    return render(request, "scoring/export.html", access.context(item=item, finals=summarise_finals(item)))


def project_export_page(request: HttpRequest, project_id: int) -> HttpResponse:
    return render(request, "scoring/export_project.html", project_access(request, project_id, Ability.EXPORT).context())


def item_scores(request: HttpRequest, item_id: int, file_format: Format = Format.CSV) -> StreamingHttpResponse:
    item, access = item_access(request, item_id, Ability.EXPORT)
    record(access.project, access.user, Event.Kind.EXPORT, f"Exported the scores of {item}, as {file_format}.")
    return _download([item], item.key, file_format)


def project_scores(request: HttpRequest, project_id: int, file_format: Format = Format.CSV) -> StreamingHttpResponse:
    access = project_access(request, project_id, Ability.EXPORT)
    project = access.project
    record(project, access.user, Event.Kind.EXPORT, f"Exported the scores of all items, as {file_format}.")
    return _download(list(project.items.all()), project.name, file_format)


def attachment(name: str, ending: str) -> dict[str, str]:
    """The header that makes a browser save a file named after something that a user typed."""
    file_name = f"{slugify(name, allow_unicode=True) or 'mpt'}-{ending}"
    return {"Content-Disposition": content_disposition_header(as_attachment=True, filename=file_name) or ""}


def _download(items: Sequence[Item], name: str, file_format: Format) -> StreamingHttpResponse:
    headers = attachment(name, f"scores.{file_format}")
    return StreamingHttpResponse(export_chunks(items, file_format), file_format.media_type, headers=headers)
