"""An uploaded file's preview, and its progress while a job is at work on it."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from scoring.display.responses import show
from scoring.display.sequences import ShownSequence, as_html
from scoring.engine.errors import InputError
from scoring.engine.scorer import try_reading
from scoring.engine.spans import written_spans
from scoring.engine.tables.writing import Format, Rows, table_chunks
from scoring.imports.file_table import told_apart
from scoring.imports.forms import ChoicesForm
from scoring.imports.options import Choices
from scoring.imports.preview import MOST_PROBLEMS, Preview, PreviewRow
from scoring.imports.reimport.changes import MOST_LISTED, Kind
from scoring.imports.upload_storage import discard_upload
from scoring.imports.uploads import AT_ONCE_BYTES, choose, confirm
from scoring.jobs.queue import cancel_job
from scoring.models import Item, Job, Project, Response, Upload
from scoring.projects.access import Ability, Access, project_access, signed_in
from scoring.scores.answers import highlighted_text
from scoring.templatetags.studio import math_of
from scoring.views.exports import attachment

_PROBLEMS_SHOWN = 25
_LONGEST_ITEM = 40


def upload_page(request: HttpRequest, upload_id: int) -> HttpResponse:
    upload, access = _upload_access(request, upload_id)
    if page := page_in_progress(request, upload, access.context()):
        return page
    if "discard" in request.POST:
        discard_upload(upload)
        return redirect("import", access.project.pk)
    if not upload.preview:  # Its check was cancelled, or failed.
        if request.method == "POST":
            choose(upload, Choices.model_validate(upload.choices))
            return redirect(upload)
        return render(request, "scoring/upload_progress.html", access.context(upload=upload, job=upload.jobs.first()))
    preview = Preview.model_validate(upload.preview)
    form = ChoicesForm(request.POST or None, preview)
    if form.is_valid():
        _act(request, upload, preview, form.choices())
        return redirect(upload)
    context = access.context(
        upload=upload,
        preview=preview,
        form=form,
        is_small=upload.size <= AT_ONCE_BYTES,
        samples=_drawn(access.project, preview),
        change_lists=_change_lists(preview),
        problems=preview.problems[:_PROBLEMS_SHOWN],
        is_cut_short=len(preview.problems) >= MOST_PROBLEMS,
        has_codes=any(cell.is_code for cell in preview.score_cells) or bool(preview.choices.codes),
        stopped=upload.jobs.filter(kind=Job.Kind.IMPORT).first(),
    )
    return render(request, "scoring/upload.html", context)


def page_in_progress(request: HttpRequest, upload: Upload, context: dict[str, Any]) -> HttpResponse | None:
    """The progress bar, which polls its own page, or the way on once the work is done. None if there is neither."""
    job = upload.jobs.filter(state__in=Job.ACTIVE).first()
    upload.refresh_from_db()  # After the job was looked for, which may have ended in between.
    if "HX-Request" in request.headers and (upload.outcome or not job):
        return HttpResponseClientRefresh()
    if upload.outcome:
        level = messages.WARNING if upload.outcome.get("is_discarded") else messages.SUCCESS
        messages.add_message(request, level, upload.outcome["message"])
        return redirect(upload.outcome["url"])
    if job and "cancel" in request.POST:
        cancel_job(job)
        return redirect(upload)
    return render(request, "scoring/upload_progress.html", context | {"upload": upload, "job": job}) if job else None


def upload_problems(request: HttpRequest, upload_id: int) -> StreamingHttpResponse:
    upload, _ = _upload_access(request, upload_id)
    rows: Rows = [["row", "column", "problem"], *upload.preview.get("problems", [])]
    chunks = table_chunks(rows, Format.CSV, for_excel=True)
    return StreamingHttpResponse(chunks, Format.CSV.media_type, headers=attachment(upload.file_name, "problems.csv"))


def _upload_access(request: HttpRequest, upload_id: int) -> tuple[Upload, Access]:
    """It is its sender's alone."""
    upload = get_object_or_404(Upload, pk=upload_id, created_by=signed_in(request), size__gt=0)
    return upload, project_access(request, upload.project_id or 0, Ability.IMPORT)


def _act(request: HttpRequest, upload: Upload, preview: Preview, choices: Choices) -> None:
    """Nothing is imported in a way that the user has not seen."""
    if "import" in request.POST and choices == preview.choices:
        try:
            confirm(upload)
            return
        except InputError as error:
            messages.error(request, f"Nothing was imported. {error.problems[0]}")
    elif "import" in request.POST:
        messages.info(request, "Nothing is imported yet. This is the file with your changes.")
    choose(upload, choices)


def _change_lists(preview: Preview) -> list[dict[str, Any]]:
    short_keys = told_apart([item.key for item in preview.items], _LONGEST_ITEM)
    changes = [change._replace(item=short_keys.get(change.item, change.item)) for change in preview.changes]
    return [
        {
            "kind": kind.value,
            "count": count,
            "changes": (listed := [change for change in changes if change.kind == kind]),
            "withheld": min(count, MOST_LISTED) - len(listed),
            "further": max(count - MOST_LISTED, 0),
        }
        for kind in Kind
        if (count := preview.change_counts.get(kind))
    ]


def _drawn(project: Project, preview: Preview) -> list[dict[str, Any]]:
    known = {item.key: item for item in project.items.filter(key__in={sample.item for sample in preview.samples})}
    is_math = {change.key: change.kind == Item.Kind.MATH.label for change in preview.items}
    short_keys = told_apart([sample.item for sample in preview.samples], _LONGEST_ITEM)
    return [
        {"item": short_keys[sample.item]}
        | _draw(
            sample,
            known.get(sample.item),
            is_math.get(sample.item, not sample.spans) or preview.choices.holds == "items",
        )
        for sample in preview.samples
    ]


def _draw(sample: PreviewRow, item: Item | None, is_math: bool) -> dict[str, Any]:
    if is_math:
        reading = try_reading(sample.text, sample.language)
        failure = reading if isinstance(reading, Exception) else None
        math = "" if isinstance(reading, Exception) else math_of(reading)
        return {"sample": sample, "shown": show(sample.text, sample.language), "math": math, "failure": failure}
    response = Response(text=sample.text, spans=sample.spans, language=sample.language)
    text = highlighted_text(item, response) if item else sample.text or written_spans(sample.spans)
    return {"sample": sample, "shown": ShownSequence(as_html(text), sample.language)}
