"""Keeps an uploaded file in the database until it is imported or abandoned."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from scoring.db.bulk import delete_rows
from scoring.engine.errors import InputError
from scoring.engine.text import written_size
from scoring.imports.undo import finish_interrupted_undos
from scoring.jobs.queue import start_upload_job
from scoring.models import Job, Project, Upload, User
from scoring.projects.hidden import paced_transaction, sweep_stagings

_PART_BYTES = 2_000_000

KEPT_FOR = timedelta(days=2)
_TIDY_SECONDS = 60
logger = logging.getLogger(__name__)


def check_size(size: int) -> None:
    if size > settings.MPT_MAX_UPLOAD_BYTES:
        raise InputError(f"A file may be at most {written_size(settings.MPT_MAX_UPLOAD_BYTES)}. Split it.")


def keep_upload(*, project: Project | None, user: User, file: IO[bytes], file_name: str) -> Upload:
    """Its size is 0 until all of it is there."""
    upload = Upload.objects.create(project=project, created_by=user, file_name=file_name[:255], size=0)
    file.seek(0)
    while part := file.read(_PART_BYTES):
        with paced_transaction():
            upload.parts.create(content=part)
    upload.size = file.tell()
    upload.save(update_fields=["size"])
    if not Upload.objects.filter(pk=upload.pk, outcome={}).exists():  # A deletion has discarded it meanwhile.
        drop_content(upload)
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
        with paced_transaction():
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


def delete_abandoned() -> None:
    for upload in Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).exclude(jobs__state__in=Job.ACTIVE):
        discard_upload(upload)
    sweep_stagings()


def delete_abandoned_forever() -> None:
    while True:
        time.sleep(_TIDY_SECONDS)
        try:
            finish_interrupted_undos()
            delete_abandoned()
        except DatabaseError as error:  # As when a stopped job's last rows arrive late. The next round gets them.
            logger.warning("What imports left behind could not be deleted yet: %s", error)
        finally:
            connection.close()
