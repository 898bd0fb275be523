"""Checks and imports an uploaded file: at once if it is small, and otherwise in a job."""

from collections.abc import Mapping

from django.template.loader import render_to_string

from scoring.engine.errors import InputError
from scoring.imports.options import Choices, Imported, Watcher
from scoring.imports.preview import Preview, preview_import
from scoring.imports.reimport.changes import replaces_more
from scoring.imports.run import digest_of, import_as_chosen
from scoring.imports.store import ITEMS_IN_A_STEP
from scoring.imports.undo import take_back_import
from scoring.imports.unfinished import never_finished
from scoring.imports.upload_storage import drop_content, holding, is_busy, open_upload, start_once
from scoring.jobs.runner import JobAttempt
from scoring.models import Job, Project, Upload

AT_ONCE_BYTES = 300_000
_AT_ONCE_ROWS = 5_000


def choose(upload: Upload, choices: Choices) -> None:
    """Says how to read it, and has it checked."""
    with holding(upload):
        if is_busy(upload):
            return
        upload.choices, upload.preview = choices.model_dump(), {}
        upload.save(update_fields=["choices", "preview"])
        upload.jobs.all().delete()
        if upload.size > AT_ONCE_BYTES:
            start_once(upload, Job.Kind.CHECK)
            return
    _check(upload, Watcher())


def confirm(upload: Upload) -> None:
    """Imports it as its preview showed it. A second click does nothing."""
    if not (upload.preview and (preview := Preview.model_validate(upload.preview)).is_fit):
        raise InputError("The file has problems.")
    rows = sum(preview.totals[name] for name in ("added", "revised", "unchanged"))
    has_many_items = preview.choices.holds != "items" and len(preview.items) > ITEMS_IN_A_STEP
    if upload.size > AT_ONCE_BYTES or rows > _AT_ONCE_ROWS or has_many_items:
        start_once(upload, Job.Kind.IMPORT)
        return
    with holding(upload):
        if not is_busy(upload):
            _import(upload, Watcher(finish=lambda imported: _record(upload, imported)))


def check_upload(run: JobAttempt) -> None:
    _check(upload_of(run), Watcher(run.checkpoint))


def import_upload(run: JobAttempt) -> None:
    upload = upload_of(run)

    def finish(imported: Imported) -> None:
        with run.committing():
            _record(upload, imported)

    if not upload.outcome:  # Or an earlier attempt was stopped after it had finished.
        if run.job.attempt > 1:
            _take_back_earlier_attempts(upload)
        _import(upload, Watcher(run.checkpoint, finish))


def _take_back_earlier_attempts(upload: Upload) -> None:
    with open_upload(upload) as file:
        of_file = never_finished(Project.objects.get(uploads=upload)).filter(digest=digest_of(file))
    for batch in of_file.filter(created_by=upload.created_by, undone_at=None):
        take_back_import(batch)


def upload_of(run: JobAttempt) -> Upload:
    return Upload.objects.get(jobs=run.job)


def summary_of(imported: Imported) -> str:
    return " ".join(render_to_string("scoring/import_summary.txt", imported._asdict()).split())


def page_after(imported: Imported) -> str:
    return (imported.items[0] if len(imported.items) == 1 else imported.batch.project).get_absolute_url()


def _check(upload: Upload, watcher: Watcher) -> None:
    with open_upload(upload) as file:
        preview = preview_import(
            project=Project.objects.get(uploads=upload),
            user=upload.created_by,
            file=file,
            file_name=upload.file_name,
            choices=Choices.model_validate(upload.choices),
            watcher=watcher,
        )
    # A deletion may have discarded the file while it was read.
    Upload.objects.filter(pk=upload.pk, outcome={}).update(preview=preview.model_dump(mode="json"))


def _import(upload: Upload, watcher: Watcher) -> None:
    def approve(changes: Mapping[str, int]) -> None:
        if replaces_more(changes, upload.preview.get("change_counts", {})):
            raise InputError(
                "The project has changed since the preview, and the file would replace more. Read it again."
            )

    with open_upload(upload) as file:
        import_as_chosen(
            project=Project.objects.get(uploads=upload),
            user=upload.created_by,
            file=file,
            file_name=upload.file_name,
            choices=Preview.model_validate(upload.preview).choices,
            watcher=watcher._replace(approve=approve),
        )
    drop_content(upload)


def _record(upload: Upload, imported: Imported) -> None:
    """The preview goes too, since it quotes responses."""
    upload.outcome, upload.preview = {"message": summary_of(imported), "url": page_after(imported)}, {}
    upload.save(update_fields=["outcome", "preview"])
