from celery import shared_task

TASK_NAME = "authoring.help_with"


@shared_task(name=TASK_NAME)
def help_with(batch_id: int) -> None:
    from authoring import sharing  # Loads numba, which a worker that only scores never needs.

    sharing.help_with(batch_id)
