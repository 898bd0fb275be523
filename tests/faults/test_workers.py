import io

from django.db.models import Count

from authoring.comparisons.plans import start_comparison
from authoring.learning.runs import start_learning
from clustering.languages.job import start_survey
from clustering.models import Member
from mptsite.archives.writing import archive_chunks
from mptsite.server.supervisor import LANES
from mptsite.server.worker import THREADS
from scoring.imports.options import Choices
from scoring.imports.upload_storage import keep_upload, start_once
from scoring.imports.uploads import choose, confirm
from scoring.jobs.queue import retry_job, send
from scoring.jobs.runner import run_job
from scoring.jobs.workers import unserved_queues
from scoring.models import FinalScore, Job
from scoring.scores.publish import publish_rubric
from tests.faults.steps import STALLING_WORKER, item_of, let_the_timeout_pass, page_for, wait_for_jobs
from tests.servers import wait_until
from tests.support import PIZZA, publish, rubric, trait

OTHER = rubric(trait("Anything", [{"min_words": 1}]))


def versions_in_use(item):
    finals = FinalScore.objects.filter(response__item=item)
    return dict(finals.values_list("machine__version__number").annotate(Count("pk")))


def upload_of(project, user, content):
    return keep_upload(project=project, user=user, file=io.BytesIO(content), file_name="a")


def stalled():
    return Job.objects.filter(error="stalled", state="running")


def test_each_kind_of_job_outlives_its_killed_worker(project, owner, start, monkeypatch):
    scored, other = item_of(project, "scored", size=1000), item_of(project, "other", size=120)
    publish(scored, OTHER)
    archive = b"".join(archive_chunks(project))
    earlier = list(Job.objects.values_list("pk", flat=True))
    clustered = item_of(project, "clustered", jobs=lambda: None)
    publish_rubric(item=scored, rubric=PIZZA, user=owner)
    learning = start_learning(item=other, user=owner, preset="paper", seed=0)
    start_comparison(items=[other], contenders=["word", "char"], user=owner, splits=1)
    start_survey(item=other, user=owner)
    monkeypatch.setattr("scoring.imports.uploads.AT_ONCE_BYTES", 0)
    rows = "response\n" + "it is 48\n" * 2000
    checked, imported = (upload_of(project, owner, rows.encode()) for _ in range(2))
    choose(imported, Choices(item="large", max_score=2))
    run_job(imported.jobs.get().pk)
    earlier.append(imported.jobs.get().pk)
    imported.refresh_from_db()
    confirm(imported)
    choose(checked, Choices(item="large"))
    start_once(upload_of(None, owner, archive), Job.Kind.RESTORE)
    jobs = Job.objects.filter(pk__in=list(Job.objects.exclude(pk__in=earlier).values_list("pk", flat=True)))
    kinds = set(Job.Kind) - {Job.Kind.DRAFT, Job.Kind.PUBLISH}  # Those two are one step, with no middle to stop in.
    assert sorted(jobs.values_list("kind", flat=True)) == sorted(kinds)

    deleted = [start(STALLING_WORKER, lane[0]) for lane in (*LANES.values(), LANES["everyday"])]
    wait_until(lambda: stalled().count() == len(kinds), 180)
    assert "No worker is running" not in page_for(owner)
    for worker in deleted:
        worker.kill()
        worker.wait()
    assert 0 < scored.versions.first().machine_scores.count() < 1000
    assert versions_in_use(scored) == {1: 1000}
    assert owner.memberships.count() == 1
    assert project.items.count() == 3
    let_the_timeout_pass()
    assert "No worker is running" in page_for(owner)

    start("-m", "mptsite", "worker")
    wait_for_jobs()
    assert set(jobs.values_list("attempt", flat=True)) == {2}
    assert versions_in_use(scored) == {2: 1000}
    assert Member.objects.filter(cluster__item=clustered).count() == 60
    assert other.drafts.filter(learned_by=learning).count() <= 1
    assert jobs.get(kind="learn").result["rubric"]["traits"]
    assert other.survey
    assert project.items.get(key="large").responses.count() == 2000
    assert owner.memberships.count() == 2


def test_a_job_that_keeps_losing_its_worker_says_so_and_can_be_started_again(project, owner, start):
    item = item_of(project, "q", jobs=lambda: None)
    Job.objects.update(attempt=2)
    deleted = start(STALLING_WORKER)
    wait_until(stalled)
    deleted.kill()
    deleted.wait()
    let_the_timeout_pass()
    start("-m", "mptsite.server.worker")
    wait_until(lambda: Job.objects.filter(state="failed"))
    assert "Its worker stopped 3 times" in page_for(owner, item.get_absolute_url())
    again = retry_job(Job.objects.get(), user=owner)
    wait_until(lambda: Job.objects.filter(pk=again.pk, state="done"))
    assert Member.objects.count() == 60


def test_learning_holds_up_no_other_job_and_a_repeated_message_runs_once(project, owner, start):
    items = [item_of(project, f"q{number}") for number in range(THREADS + 1)]
    for item in items:
        start_learning(item=item, user=owner, preset="paper", seed=0)
    start(STALLING_WORKER, *LANES["learning"])
    for _ in range(2):
        start("-m", "mptsite.server.worker", *LANES["everyday"])
    wait_until(lambda: stalled() and not unserved_queues(), 120)

    late = item_of(project, "late", size=1900, jobs=lambda: None)
    publish_rubric(item=late, rubric=PIZZA, user=owner)
    for job in [*late.jobs.all()] * 3:
        send(job.pk)
    wait_until(lambda: not late.jobs.filter(state__in=Job.ACTIVE), 120)
    assert set(late.jobs.values_list("state", "attempt")) == {("done", 1)}
    assert versions_in_use(late) == {1: 1900}
    assert not Job.objects.filter(kind="learn").exclude(state__in=Job.ACTIVE)
