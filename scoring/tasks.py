from celery import shared_task

from scoring.jobs import running
from scoring.jobs.queue import TASK_NAME


@shared_task(name=TASK_NAME)
def run_job(job_id: int) -> None:
    running.run_job(job_id)
