from celery import shared_task

from raters import pauses


@shared_task(name=pauses.TASK_NAME)
def tell_of_pause(pause_id: int) -> None:
    pauses.tell_owners(pause_id)
