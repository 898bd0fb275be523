"""Keeps an uploaded file in the database until it is imported."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.db import transaction

from scoring.bulk import delete_rows
from scoring.engine.errors import InputError
from scoring.engine.tables.cells import written_size
from scoring.jobs.queue import start_upload_job
from scoring.models import Job, Project, Upload, User
from scoring.staging import in_turn

_PART_BYTES = 2_000_000


def check_size(size: int) -> None:
    if size > settings.MPT_MAX_UPLOAD_BYTES:
        raise InputError(f"A file may be at most {written_size(settings.MPT_MAX_UPLOAD_BYTES)}. Split it.")


def keep_upload(*, project: Project | None, user: User, file: IO[bytes], file_name: str) -> Upload:
    """Its size is 0 until all of it is there."""
    upload = Upload.objects.create(project=project, created_by=user, file_name=file_name[:255], size=0)
    file.seek(0)
    while part := file.read(_PART_BYTES):
        with in_turn():
            upload.parts.create(content=part)
    upload.size = file.tell()
    upload.save(update_fields=["size"])
    return upload


@contextmanager
def open_upload(upload: Upload) -> Iterator[IO[bytes]]:
    with TemporaryFile() as file:
        for pk in list(upload.parts.order_by("pk").values_list("pk", flat=True)):
            file.writelines(upload.parts.filter(pk=pk).values_list("content", flat=True))
        if file.tell() != upload.size:
            raise InputError("The file is no longer kept. Upload it again.")
        file.seek(0)
        yield file


def drop_content(upload: Upload) -> None:
    for pk in list(upload.parts.values_list("pk", flat=True)):
        with in_turn():
            delete_rows(upload.parts.filter(pk=pk))


def discard_upload(upload: Upload) -> None:
    """A job that is at work on it loses its row, and so stops without a result."""
    drop_content(upload)
    Upload.objects.filter(pk=upload.pk).delete()


@contextmanager
def holding(upload: Upload) -> Iterator[None]:
    """A transaction in which nothing else is done with the upload, as a second click would."""
    with transaction.atomic():
        if not Upload.objects.filter(pk=upload.pk).select_for_update().values_list("pk"):
            raise InputError("The file is no longer kept. Upload it again.")
        upload.refresh_from_db()
        yield


def is_busy(upload: Upload) -> bool:
    return bool(upload.outcome) or upload.jobs.filter(state__in=Job.ACTIVE).exists()


def start_once(upload: Upload, kind: str) -> None:
    with holding(upload):
        if not is_busy(upload):
            start_upload_job(upload=upload, kind=kind)
