from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from scoring.jobs.queue import cancel_job, retry_job, unfinished_jobs
from scoring.models import Job
from scoring.projects.access import Ability, Access, item_access


def item_jobs(request: HttpRequest, item_id: int) -> HttpResponse:
    """The progress strip, which polls this while a job is active."""
    item, access = item_access(request, item_id, Ability.VIEW)
    # They are read once. If the last job ended before a second reading, nothing would be left to poll again.
    jobs, reload = unfinished_jobs(item), "reload" in request.GET
    if reload and not any(job.is_active for job in jobs):
        return HttpResponseClientRefresh()
    return render(request, "scoring/_jobs.html", access.context(item=item, shown_jobs=jobs, reload=reload))


def job_access(request: HttpRequest, job_id: int) -> tuple[Job, Access]:
    job = get_object_or_404(Job, pk=job_id)
    return job, item_access(request, job.item_id or 0, Ability.AUTHOR)[1]


def _page_of(job: Job) -> HttpResponse:
    pages: dict[str, str] = {Job.Kind.LEARN: "learning-run", Job.Kind.COMPARISON: "comparison"}
    return redirect(pages[job.kind], job.pk) if job.kind in pages else redirect(job.item)


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    job, _ = job_access(request, job_id)
    cancel_job(job)
    return _page_of(job)


@require_POST
def retry(request: HttpRequest, job_id: int) -> HttpResponse:
    job, access = job_access(request, job_id)
    return _page_of(retry_job(job, user=access.user))
