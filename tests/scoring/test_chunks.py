import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scoring.jobs import chunks
from scoring.jobs.cores import LostProcessError
from scoring.jobs.runner import run_job
from scoring.jobs.turns import Turns
from scoring.jobs.workers import Queue, report_alive
from scoring.models import Chunk, FinalScore, Job, Worker
from scoring.scores import machine
from scoring.scores.final import refresh_finals
from scoring.scores.machine import StoringScorer
from scoring.scores.publish import publish_rubric
from tests.support import PIZZA, import_csv, publish, rubric, run_jobs, trait


@pytest.fixture
def helper(monkeypatch):
    """Gives a test what a second worker does when it is asked for help."""
    monkeypatch.setattr(chunks, "SIZE", 5)
    report_alive([Queue.CHUNKS])
    Worker.objects.create(name="other", queue=Queue.CHUNKS, seen_at=Worker.objects.get().seen_at)

    def answer_with(act):
        def in_another_process(task, job_id, queue):
            with monkeypatch.context() as other:
                other.setattr(chunks, "_scoring", Turns())
                act(job_id)

        monkeypatch.setattr(chunks, "send_message", in_another_process)

    return answer_with


def finals(item):
    return list(FinalScore.objects.filter(response__item=item).order_by("pk").values())


def assert_all_scored(item, version):
    assert set(item.current_responses().values_list("final__machine__version", flat=True)) == {version.pk}
    assert not Chunk.objects.exists()


def test_another_worker_scores_the_chunks_that_are_free(item, helper):
    helped = []

    def counting(version):
        return lambda batches, _: StoringScorer(version)(helped.extend(batch) or batch for batch in batches)

    helper(lambda job_id: chunks.help_with(job_id, counting))
    assert_all_scored(item, publish(item))
    assert len(helped) == 52 - 5


@pytest.mark.parametrize("mishap", [lambda left: left.update(is_taken=True), lambda left: left.delete()])
def test_the_job_scores_what_a_dead_helper_or_an_earlier_attempt_took(item, helper, mishap):
    helper(lambda job_id: mishap(Chunk.objects.all()))
    assert_all_scored(item, publish(item))


def test_a_process_that_is_scoring_does_not_help_itself(item, helper, monkeypatch):
    asked = []
    monkeypatch.setattr(chunks, "send_message", lambda _, job_id, __: asked.append(chunks.help_with(job_id, None)))
    assert_all_scored(item, publish(item))
    assert asked


def test_a_new_version_takes_over_as_the_plain_way_would_have_it(item, owner):
    import_csv(item.project, f"response_id,response\nlong,{'4 ' * 11_000}\nnew,it is 48\n", item="q")
    run_jobs()
    for content in (PIZZA, rubric(trait("Words", [{"min_words": 4}]))):
        publish_rubric(item=item, rubric=content, user=owner)
        job = item.jobs.get(state="queued", kind="score")
        run_job(job.pk)
        item.refresh_from_db()
        quick = finals(item)
        refresh_finals(item)
        assert finals(item) == quick
        assert {row["source"] for row in quick} == {"imported", "rubric", "none"}
        assert {row["is_provisional"] for row in quick if row["source"] == "rubric"} == {True, False}
        run_jobs()


def test_a_response_that_two_workers_score_keeps_one_score(item):
    publish(item)
    item.refresh_from_db()
    scores = item.version.machine_scores.order_by("response").values_list("response", "score", "traits", "explanation")
    before = list(scores)
    late = import_csv(item.project, "response_id,response\nlate,it is 48\n", item=item.key).items[0].responses
    list(StoringScorer(item.version)([late.all()]))
    assert list(scores.all())[:-1] == before


def assert_each_has_its_own_result(item, version):
    responses = list(item.current_responses().order_by("pk"))
    results = machine.results_of(machine.scorer_of(version), responses)
    stored = version.machine_scores.order_by("response").values_list("score", "traits", "explanation")
    assert list(stored) == [(result.score, result.traits, result.explanation_text) for result in results]


@pytest.mark.parametrize("room", [500, 10**6])
def test_equal_texts_share_a_score_only_if_their_columns_are_equal_too(project, monkeypatch, room):
    monkeypatch.setattr(chunks, "SIZE", 5)
    monkeypatch.setattr(machine, "_MOST_REMEMBERED", room)
    rows = "".join(f"{at % 4},{at % 3},{at % 2}\n" for at in range(24))
    [item] = import_csv(project, f"response,price,score\n{rows}", item="q").items
    version = publish(item, rubric(trait("Price", [{"value": "[[price]]"}])))
    assert set(version.machine_scores.values_list("score", flat=True)) == {0, 1}
    assert_each_has_its_own_result(item, version)


@pytest.fixture
def two_free_cores(monkeypatch):
    monkeypatch.setattr(chunks, "SIZE", 2)
    monkeypatch.setattr(chunks, "_CHUNKS_FOR_A_PROCESS", 1)
    monkeypatch.setattr(chunks, "usable_cores", lambda: 2)


def test_a_large_item_is_scored_by_a_pool(item, two_free_cores, monkeypatch):
    map_on_cores, sizes = machine.map_on_cores, []

    def watched(work, batches, processes, alone):
        sizes.append(processes)
        return map_on_cores(work, batches, processes, alone)

    monkeypatch.setattr(machine, "map_on_cores", watched)
    assert_each_has_its_own_result(item, publish(item))
    assert 2 in sizes


def test_the_job_scores_what_a_lost_pool_took(item, two_free_cores, monkeypatch):
    def failing(work, batches, processes, alone):
        if processes > 1:
            next(batches)
            raise LostProcessError
        return map(work, batches)

    monkeypatch.setattr(machine, "map_on_cores", failing)
    assert_all_scored(item, publish(item))


def test_copies_are_not_worth_a_pool(project, two_free_cores, monkeypatch):
    [item] = import_csv(project, "response,score\n" + "48,1\n46,0\n" * 30, item="q").items
    sizes = []
    monkeypatch.setattr(
        machine, "map_on_cores", lambda work, batches, processes, alone: sizes.append(processes) or map(work, batches)
    )
    assert_all_scored(item, publish(item, rubric(trait("Total", ["48"]))))
    assert set(sizes) == {1}


@pytest.mark.parametrize(("size", "state"), [(5, Job.State.QUEUED), (50, Job.State.DONE)])
def test_only_a_long_job_waits_while_another_thread_scores(item, owner, monkeypatch, size, state):
    monkeypatch.setattr(chunks, "SIZE", size)
    publish_rubric(item=item, rubric=PIZZA, user=owner)
    job = item.jobs.get(state="queued", kind="score")
    with chunks._scoring.if_free(), CaptureQueriesContext(connection) as queries:
        run_job(job.pk)
    assert any("EXCEPT" in query["sql"] for query in queries) == (state == Job.State.DONE)
    job.refresh_from_db()
    assert job.state == state
    assert not Chunk.objects.exists()
