from celery import shared_task

from authoring.learning import TASK_NAME


@shared_task(name=TASK_NAME)
def help_with(batch_id: int) -> None:
    from authoring.learning import workers  # Loads numba, which a worker that only scores never needs.

    workers.help_with(batch_id)
