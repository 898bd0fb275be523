"""Learning runs: what they may see, how workers share them, and their pages."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string

from authoring.drafts.drafts import create_draft, save_draft
from authoring.engine.learner import learn
from authoring.engine.learning.settings import PRESETS
from authoring.learning import workers
from authoring.learning.runs import learn_with_defaults, learned_rubric, start_learning, training_examples
from authoring.models import Batch, Share
from scoring.engine.errors import InputError
from scoring.engine.word_order.fitting import fit_word_order
from scoring.jobs.queue import cancel_job, start_job
from scoring.jobs.runner import run_job
from scoring.models import Item, Job, OpinionModel
from scoring.scores.ratings import HumanScore, rate_response
from tests.authoring.engine.support import examples
from tests.sentences import GOOD, POOR, shuffled
from tests.support import PIZZA, final, import_csv, publish, rubric, run_jobs, trait

QUICK = {"iterations": 2000, "restarts": 3}


@pytest.fixture
def noisy(project):
    rows = "".join(f"{n},{each.response},{each.score}\n" for n, each in enumerate(examples(120, 0, noise=0.4)))
    import_csv(project, f"response_id,response,score\n{rows}", item="noisy")
    Job.objects.all().delete()
    return project.items.get(key="noisy")


@pytest.fixture
def author(client, owner):
    client.force_login(owner)
    return client


def finished(item, owner, preset="paper", **options):
    job = start_learning(item=item, user=owner, preset=preset, seed=1, **{"changes": QUICK, **options})
    run_jobs()
    job.refresh_from_db()
    return job


def before_the_runs_first_claim(monkeypatch, act):
    claim, acts = workers._claim, [act]

    def claim_later(batch_id):
        while acts:
            acts.pop()(batch_id)
        return claim(batch_id)

    monkeypatch.setattr(workers, "_claim", claim_later)


@pytest.mark.parametrize("preset", PRESETS)
def test_helpers_change_nothing_but_the_time(noisy, owner, monkeypatch, preset):
    def help_twice(batch_id):
        workers.help_with(batch_id)
        workers.help_with(batch_id)
        assert list(Share.objects.values_list("state", flat=True)) == ["done", "done", "waiting"]

    before_the_runs_first_claim(monkeypatch, help_twice)
    alone = learn(training_examples(noisy), PRESETS[preset].model_copy(update=QUICK), seed=1)
    assert learned_rubric(finished(noisy, owner, preset)).traits == alone.rubric.traits
    assert not Batch.objects.exists()


def test_a_runs_figures_agree_where_the_test_of_word_order_would_withhold_credit(project, owner, monkeypatch):
    order = fit_word_order([(text, "en") for text in GOOD + POOR])
    monkeypatch.setattr("authoring.engine.learning.prepare.fit_word_order", lambda *_, **__: order)
    scored = [(text, 1) for text in (*GOOD, shuffled(GOOD[0]), shuffled(GOOD[1]))] + [(text, 0) for text in POOR]
    rows = "".join(f"{text},{score}\n" for text, score in scored)
    [item] = import_csv(project, f"response,score\n{rows}", item="counters").items
    item.responses.update(partition="development")
    result = finished(item, owner, "best").result
    assert (result["examples"], result["unscored"]) == (len(scored), 0)
    right = sum(row["recall"] * row["examples"] for row in result["by_score"])
    assert result["accuracy"] == pytest.approx(right / len(scored))


def test_the_chart_has_the_steps_of_a_helper_that_finishes_last(noisy, owner, monkeypatch):
    def help_and_find_none_left(batch_id):
        for _ in range(QUICK["restarts"]):
            workers.help_with(batch_id)

    before_the_runs_first_claim(monkeypatch, help_and_find_none_left)
    steps = finished(noisy, owner).result["steps"]
    assert [step["restart"] for step in steps if step["iteration"] == QUICK["iterations"]] == [0, 1, 2]


def test_helpers_are_asked_for_through_celery(noisy, owner, monkeypatch, django_capture_on_commit_callbacks):
    sent = []
    monkeypatch.setattr("celery.current_app.send_task", lambda name, queue, **_: sent.append((name, queue)))
    with django_capture_on_commit_callbacks(execute=True):
        finished(noisy, owner)
    assert sent.count(("authoring.help_with", "learning")) == 2


def test_a_dead_helpers_share_is_taken_over(noisy, owner, monkeypatch):
    long_ago = timezone.now() - timedelta(minutes=5)
    before_the_runs_first_claim(monkeypatch, lambda _: Share.objects.update(state="running", heartbeat_at=long_ago))
    assert {step["restart"] for step in finished(noisy, owner).result["steps"]} == {0, 1, 2}


def test_a_grid_search_learns_with_its_best_cell(noisy, owner):
    result = finished(noisy, owner, grid=True).result
    best = max(result["grid"], key=lambda cell: cell["fit"])
    assert len(result["grid"]) == 27
    assert best.items() - result["annealed_with"].items() == {("fit", best["fit"])}


def test_a_run_stopped_in_the_grid_keeps_the_rubric_of_its_own_settings(noisy, owner, monkeypatch):
    plain = finished(noisy, owner)
    job, cross_validate = (
        start_learning(item=noisy, user=owner, preset="paper", seed=1, changes=QUICK, grid=True),
        workers.cross_validate,
    )
    monkeypatch.setattr("scoring.jobs.runner._REPORT_SECONDS", 0)
    monkeypatch.setattr(workers, "cross_validate", lambda *arguments: cancel_job(job) or cross_validate(*arguments))
    run_job(job.pk)
    job.refresh_from_db()
    assert job.state == "cancelled"
    assert learned_rubric(job) == learned_rubric(plain)


def test_held_out_responses_reach_neither_the_rubric_nor_the_grid_nor_the_second_opinion(noisy, owner):
    def outcome():
        result = finished(noisy, owner, grid=True).result
        return result["rubric"], result["grid"], OpinionModel.objects.get().digest

    before = outcome()
    held_out = noisy.responses.filter(partition="held_out")
    held_out.update(text="a secret 99")
    for response in held_out:
        rate_response(response=response, user=owner, human_score=HumanScore(2))
    assert outcome() == before


def test_relabelled_responses_feed_the_next_run(item, owner):
    for response in item.responses.filter(partition="development", text="four dozen less none"):
        rate_response(response=response, user=owner, human_score=HumanScore(2))
    publish(item, learned_rubric(finished(item, owner, changes={})))
    assert {each.final.score for each in item.responses.filter(text="four dozen less none")} == {2}


def test_the_second_opinion_makes_a_response_uncertain_and_leaves_its_score(item, owner, author):
    import_csv(item.project, "response_id,response\nodd,I do not know 48\n", item="q")
    publish(item)
    finished(item, owner)
    cluster = item.responses.get(key="odd").member.cluster
    assert cluster.colour == "yellow"
    assert cluster.reason == "second_opinion"
    assert final(item, "odd") == (1, "rubric", True)
    assert final(item, "r40") == (2, "rubric", False)
    assert "Second opinion: 0" in author.get(cluster.get_absolute_url()).text


def test_other_settings_leave_the_second_opinion_and_other_scores_renew_it(noisy, owner, author):
    def page():
        return author.get(reverse("learning", args=[noisy.pk]))

    assert "The second opinion" not in page().text
    finished(noisy, owner)
    digest, experiment = OpinionModel.objects.get().digest, finished(noisy, owner, changes={"regularisation": 100})
    assert OpinionModel.objects.get().digest == digest
    assert page().context["opinion"] == (experiment, len(training_examples(noisy)), False)
    response = noisy.responses.filter(partition="development", final__score=0).first()
    rate_response(response=response, user=owner, human_score=HumanScore(2))
    assert "have changed since" in page().text
    finished(noisy, owner)
    assert OpinionModel.objects.get().digest != digest
    assert "have changed since" not in page().text


@pytest.mark.parametrize(
    ("during", "keeps"),
    [("authoring.learning.job.PreparedSearch", False), ("authoring.learning.workers.Restart", True)],
)
def test_a_stopped_run_fits_a_second_opinion_if_it_keeps_a_rubric(noisy, owner, monkeypatch, during, keeps):
    job, begin = start_learning(item=noisy, user=owner, preset="paper", seed=1), import_string(during)
    monkeypatch.setattr("scoring.jobs.runner._REPORT_SECONDS", 0)
    monkeypatch.setattr(during, lambda *arguments, **options: cancel_job(job) or begin(*arguments, **options))
    run_job(job.pk)
    job.refresh_from_db()
    assert job.state == "cancelled"
    assert bool(learned_rubric(job)) == keeps
    assert OpinionModel.objects.exists() == keeps


def test_progress_and_time_left_are_told_from_the_first_stage(noisy, owner, monkeypatch):
    told = []

    def report(run, progress):
        told.append((progress, run.result.get("stage"), run.result.get("seconds_left")))
        return True

    monkeypatch.setattr("authoring.learning.job._SECONDS_BEFORE_A_FORECAST", 0)
    monkeypatch.setattr("scoring.jobs.runner.JobAttempt.report", report)
    finished(noisy, owner, "best")
    assert [progress for progress, *_ in told] == sorted(progress for progress, *_ in told)
    assert any(stage == "Finding rules to try" and left is not None for _, stage, left in told)


def test_a_run_stored_by_the_first_release_still_runs_and_opens(item, owner, author):
    learner = {"words": 0, "phrases": 1500, "groups": 3, "iterations": 30_000, "first_temperature": 0.003, "tidy": True}
    job = start_job(item=item, kind="learn", user=owner, settings={"preset": "best", "learner": learner})
    run_jobs()
    old = {"examples": 30, "steps": [], "rubric": PIZZA.to_data(), "rules": 2, "warnings": [], "accuracy": 1.0}
    Job.objects.filter(pk=job.pk).update(result=old | {"uar": 1.0, "qwk": 1.0})
    assert "2 rules learned" in author.get(reverse("learning-run", args=[job.pk])).text
    page = author.get(reverse("compare-runs", args=[item.pk]), {"run": [job.pk, finished(item, owner).pk, "x"]})
    assert ("Candidate words", [0, 50]) in page.context["settings"]


def test_a_run_with_defaults_uses_trait_columns_and_needs_enough_scores(project, owner):
    rows = "a,2 x 16 so 48,2,1,1\na,it is 48,1,0,1\na,no idea,0,0,0\n" * 10 + "b,48,1,,\n"
    import_csv(project, f"item,response,score,method,answer\n{rows}")
    job = learn_with_defaults(item=project.items.get(key="a"), user=owner, preset="paper")
    with pytest.raises(InputError, match=r"at least 10.*Held-out ones do not count"):
        learn_with_defaults(item=project.items.get(key="b"), user=owner)
    with pytest.raises(InputError, match="being learned already"):
        learn_with_defaults(item=job.item, user=owner)
    run_jobs()
    job.refresh_from_db()
    assert [(row["trait"], row["accuracy"]) for row in job.result["by_column"]] == [("answer", 1), ("method", 1)]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"cooling": "2"}, "less than or equal to 0.999"),
        ({"iterations": "5000000", "iterations_per_temperature": "1"}, "Spend more iterations at each"),
        ({"expressions": "0", "words": "0", "draft": ""}, "no candidate rules"),
        ({"grid": "on"}, "at least 40"),
        ({"revision": "7"}, "The draft has changed"),
        ({"locks": ["traits.9"]}, "no longer has"),
        ({"locks": ["traits.0", "traits.1"]}, "nothing left to learn"),
        ({"draft": "999"}, "has been deleted"),
    ],
)
def test_the_page_refuses_what_cannot_work(item, owner, author, fields, message):
    draft = create_draft(item=item, user=owner, rubric=PIZZA)
    form = {"preset": "paper", "seed": 0, "draft": draft.pk, "revision": 1, **fields}
    assert message in author.post(reverse("learning", args=[item.pk]), form).text
    assert not item.jobs.filter(kind="learn").exists()


def test_one_trait_is_taken_into_a_draft_unless_someone_saved_it_first(item, owner, author):
    draft = create_draft(item=item, user=owner, rubric=rubric(trait("Mine", ["7"], feedback="Try again.")))
    job = finished(item, owner)
    url, form = reverse("take-trait", args=[job.pk]), {"draft": draft.pk, "trait": 1, "replacing": 0, "revision": 1}
    save_draft(draft=draft, user=owner, revision=1, name=draft.name, rubric=draft.rubric)
    assert "Nothing was taken" in author.post(url, form, follow=True).text
    author.post(url, form | {"revision": 2})
    author.post(url, form | {"revision": 3, "trait": 0, "replacing": ""})
    (mine, added), learned = item.drafts.get(pk=draft.pk).rubric.traits, learned_rubric(job).traits
    assert mine.name == "Mine"
    assert mine.feedback == "Try again."
    assert mine.positive_evidence == learned[1].positive_evidence
    assert added == learned[0]
    (copy,) = item.drafts.exclude(pk=draft.pk)
    assert copy.name == f"{draft}, before run {job.pk} replaced Mine"
    assert copy.rubric == draft.rubric


def test_columns_follow_the_drafts_traits_by_the_responses_that_earn_them(project, owner, author):
    rows = "2 x 16 so 48,2,1,1\nit is 48,1,0,1\n2 x 16,1,1,0\nno idea,0,0,0\n" * 10
    import_csv(project, f"response,score,method,answer\n{rows}", item="parts")
    item = project.items.get(key="parts")

    def offered(*traits):
        draft = create_draft(item=item, user=owner, rubric=rubric(*traits))
        start = author.get(reverse("learning", args=[item.pk]), {"draft": draft.pk}).context["start"]
        return {field.label: field.value() for field in start.column_fields}, start.drifting

    assert offered(trait("Result", ["48"]), trait("Working", ["2*16"])) == ({"method": "1", "answer": "0"}, [])
    assert offered(trait("Result", ["48"])) == ({"method": "new", "answer": "0"}, [])
    assert offered(trait("Result", ["48"]), trait("Working", [""])) == ({"method": "1", "answer": "0"}, [])
    assert offered(trait("One", [""]), trait("Other", [""])) == ({"method": "", "answer": ""}, [0, 1])


@pytest.mark.parametrize("kind", sorted(set(Item.Kind) - {Item.Kind.MATH}))
def test_only_math_items_are_learned(item, owner, author, kind):
    Item.objects.update(kind=kind)
    item.refresh_from_db()
    with pytest.raises(InputError, match="math-plus-text items only"):
        start_learning(item=item, user=owner, preset="paper", seed=0)
    page = author.post(reverse("learning", args=[item.pk]), {"preset": "paper", "seed": 0}, follow=True)
    assert "math-plus-text items only" in page.text
    assert not item.jobs.filter(kind="learn").exists()
