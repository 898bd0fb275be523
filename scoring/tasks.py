from celery import shared_task

from scoring.accounts import notices
from scoring.jobs import chunks, runner
from scoring.jobs.queue import TASK_NAME
from scoring.scores.machine import StoringScorer


@shared_task(name=TASK_NAME)
def run_job(job_id: int) -> None:
    runner.run_job(job_id)


@shared_task(name=chunks.TASK_NAME)
def help_to_score(job_id: int) -> None:
    chunks.help_with(job_id, StoringScorer)


@shared_task(name=notices.TASK_NAME)
def send_invitations(project_id: int, site: str) -> None:
    notices.send_invitations(project_id, site)
