"""Deletes what imports leave behind: files that nobody went on with, and hidden projects. Every worker does this."""

import logging
import time
from datetime import timedelta

from django.db import DatabaseError, connection
from django.utils import timezone

from scoring.imports.keeping import discard_upload
from scoring.models import Job, Upload
from scoring.staging import sweep_stagings

KEPT_FOR = timedelta(days=2)
_TIDY_SECONDS = 60
logger = logging.getLogger(__name__)


def tidy() -> None:
    for upload in Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).exclude(jobs__state__in=Job.ACTIVE):
        discard_upload(upload)
    sweep_stagings()


def tidy_forever() -> None:
    while True:
        time.sleep(_TIDY_SECONDS)
        try:
            tidy()
        except DatabaseError as error:  # As when a stopped job's last rows arrive late. The next round gets them.
            logger.warning("What imports left behind could not be deleted yet: %s", error)
        finally:
            connection.close()
