"""Takes a deleted student out of a project's uploads, so that no waiting preview can import them again."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from django.urls import reverse

from scoring.engine.errors import InputError
from scoring.engine.tables.headers import Sought
from scoring.engine.tables.problems import Problems
from scoring.engine.traces import Traces
from scoring.imports.options import Choices
from scoring.imports.reimport.changes import Correction
from scoring.imports.run import source_of
from scoring.imports.upload_storage import drop_content, holding, open_upload
from scoring.models import Job, Project, Upload

MOST_BYTES_SEARCHED = 10_000_000
_DISCARDED = (
    "Your file was not imported. It was discarded when an owner deleted a student who may be in it. "
    "Take that student out of the file, and upload it again."
)


def remove_from_uploads(project: Project, traces: Traces) -> int:
    """Discards each waiting file that may mention the student, and returns how many. Its page tells its sender why."""
    discarded = 0
    for upload in project.uploads.all():
        if upload.outcome or _may_mention(upload, project, traces):
            with suppress(InputError), holding(upload):  # Its sender may have discarded it meanwhile.
                discarded += not upload.outcome
                _close(upload, project, traces)
            drop_content(upload)
    return discarded


def _close(upload: Upload, project: Project, traces: Traces) -> None:
    """A job that is importing it loses its row, and so stores nothing. One that has imported it may finish."""
    if upload.outcome:
        upload.outcome["message"] = traces.removed_from(upload.outcome["message"])
        upload.jobs.exclude(state__in=Job.ACTIVE).delete()
    else:
        upload.outcome = {"message": _DISCARDED, "url": reverse("import", args=[project.pk]), "is_discarded": True}
        upload.jobs.all().delete()
    upload.file_name = traces.removed_from(upload.file_name)
    upload.choices = {}
    upload.preview = {}
    upload.save(update_fields=["outcome", "file_name", "choices", "preview"])


def _may_mention(upload: Upload, project: Project, traces: Traces) -> bool:
    """A file that is unfinished, unreadable or too large to read while the owner waits is taken to."""
    if not 0 < upload.size <= MOST_BYTES_SEARCHED or traces.are_named_in(upload.file_name):
        return True
    # Its preview quotes the stored values that it would replace.
    changes = map(Correction._make, upload.preview.get("changes", []))
    if any(traces.are_in(change.key) or traces.are_in(change.old) for change in changes):
        return True
    try:
        with open_upload(upload) as file:
            rows = _rows(file, Choices.model_validate(upload.choices), project)
            # The cells are joined too, since a name may be spread over two.
            return any(any(map(traces.are_in, cells)) or traces.are_in(" ".join(cells)) for cells in rows)
    except InputError:
        return True


def _rows(file: IO[bytes], options: Choices, project: Project) -> Iterator[list[str]]:
    """Of every sheet, and not only the one that was chosen."""
    source = source_of(file, options, project)
    problems = Problems()
    for sheet in source.sheets or [""]:
        source.sheet = sheet
        try:
            yield from (cells for _, cells in source.records(Sought([]), problems))
        except InputError:
            if not sheet:  # A workbook that has opened refuses only a sheet that is empty.
                raise
    problems.raise_any()
