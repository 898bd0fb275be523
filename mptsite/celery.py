"""The Celery app: `celery -A mptsite worker`."""

import os
from threading import Thread
from typing import Any

from celery import Celery
from celery.signals import worker_init, worker_ready, worker_shutdown

from scoring.engine.cache import collect_garbage_rarely

_WAKE_SECONDS = 0.05

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mptsite.settings")

app = Celery("mptsite", include=["scoring.tasks", "authoring.tasks", "raters.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@worker_init.connect
def _prepare_for_bulk_work(**_: object) -> None:
    collect_garbage_rarely()


@worker_ready.connect
def _look_for_messages_often(sender: Any, **_: object) -> None:
    # A thread that ends its job does not wake Celery's loop, which would leave the thread idle for a second or two.
    if sender.hub:
        sender.hub.call_repeatedly(_WAKE_SECONDS, lambda: None)


@worker_ready.connect
def _start_sweeping(**_: object) -> None:
    from scoring.imports.upload_storage import delete_abandoned_forever  # Django is not set up when this module loads.
    from scoring.jobs.recovery import sweep_forever

    queues = list(app.amqp.queues.consume_from)
    Thread(target=sweep_forever, args=[queues], name="job-sweeper", daemon=True).start()
    Thread(target=delete_abandoned_forever, name="import-tidier", daemon=True).start()


@worker_shutdown.connect
def _say_goodbye(**_: object) -> None:
    from scoring.jobs.workers import report_gone

    report_gone()
