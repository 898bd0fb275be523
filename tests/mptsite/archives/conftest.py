import pytest
from django.utils import timezone

from authoring.comparisons.plans import ComparedItem, ComparisonPlan
from authoring.drafts.drafts import create_draft
from authoring.learning.runs import start_learning
from authoring.models import VersionPins
from clustering.clusters.decisions import decide_cluster
from clustering.models import LinkDecision, Move, ReviewPlan, Survey, Tie
from clustering.review.queue import next_task
from gradebook.models import Release, ReleasedItem, ReleasedScore, RepeatRule, Weight
from scoring.engine.second_opinion import SecondOpinion
from scoring.models import OpinionModel, ReportDefaults, ResponseOpinion
from scoring.scores.ratings import HumanScore, rate_response, undo_rating
from tests.support import PIZZA, import_csv, publish, run_jobs


@pytest.fixture
def worked(project, item, owner, member):
    """The project, with a row of every model. Whoever adds a model adds a row here."""
    rater, by = member("rater"), {"created_by": owner}
    import_csv(project, "response_id,response,spans,school\nr0,=déjà 48,0-3,North\n", item="q")
    version = publish(item)
    item.texts.create(language="en", prompt="How many?", model_answers=["48", "3 x 16"], guide="48 earns a point.")
    response, other = item.current_responses().filter(key__in=("r44", "r45"))
    cluster, second, third = response.member.cluster, *item.clusters.exclude(members=response.pk)[:2]
    commented = HumanScore(1, traits=["Answer"], comment="Show your work.")
    decision = decide_cluster(cluster=cluster, revision=cluster.revision, user=rater, human_score=commented)
    undo_rating(rating=rate_response(response=other, user=rater, human_score=HumanScore(code="blank")), user=rater)
    project.vetted_comments.create(comment="Show your work.", passed_comment="Show it.", **by).responses.add(response)
    other.referrals.create(note="Look", **by)
    other.openings.create(**by)
    other.checks.create(item=item, kind="flag", cluster=cluster, **by).parties.add(rater)
    item.check_results.create(kind="second", first_rater=owner, blind_rater=rater, first_points=1, blind_points=0)
    item.viewings.create(user=rater, viewed_at=timezone.now())
    run_jobs()
    next_task(item=item, user=rater).ratings.add(decision)
    item.clusters.filter(pk=second.pk).update(merged_into=third)
    Move.objects.create(response=other, source=second, target=third, **by)
    LinkDecision.objects.create(item=item, response=response, partner=other, is_together=True, **by)
    Survey.objects.create(item=item, version=version, made_at=timezone.now())
    Tie.objects.create(cluster=cluster, link=1, ground="math", strength=0.5, neighbours=[third.pk])
    ReviewPlan.objects.filter(item=item).update(sample=[other.pk], guidance="Be fair.")
    draft = create_draft(item=item, user=owner, rubric=PIZZA)
    finding = item.findings.create(kind="scores", weight=1, sentence="They differ.", anchor=response)
    finding.notes.create(comment="See the draft.", draft_url=draft.get_absolute_url(), **by)
    VersionPins.objects.create(version=version, pinned=[{"text": "48", "score": 1}])
    opinion = SecondOpinion(scores=(0, 1), languages=("en",), intercepts=(0, 0), features={})
    OpinionModel.objects.create(item=item, content=opinion.model_dump())
    ResponseOpinion.objects.create(response=other, chances=[[0, 0.5], [1, 0.5]])
    ReportDefaults.objects.create(project=project, profile="standard", subgroups=["school"])
    item.held_out_trials.create(name="A forest")
    learning = start_learning(item=item, user=owner, preset="paper", seed=0)
    learning.settings["origin"] = {"draft_id": draft.pk, "name": draft.name, "content": draft.content}
    learning.save()
    plan = ComparisonPlan(entries=[ComparedItem(item=item.pk, versions={})], contenders=["word", "best"], splits=0)
    result = {"items": {str(item.pk): {"rounds": []}}}
    item.jobs.create(kind="contest", state="done", settings=plan.model_dump(), result=result, **by)
    Weight.objects.create(item=item, factor=1.5)
    RepeatRule.objects.create(project=project, counted="last")
    release = Release.objects.create(project=project, provisional=1, unscored=0, **by)
    ReleasedItem.objects.create(item=item, max_score=2)
    ReleasedScore.objects.create(response=other, score=0.5)
    release.amendments.create(response=other, old_score=1, new_score=0.5, note="Read again.", **by)
    item.re_marks.create(response=other, note="A parent asked.", first_score=1, **by)
    project.standards.create(item=item, needs_pass=True, seed_share=0.05, address="lead@example.org")
    project.assignments.create(rater=rater).items.add(item)
    item.examples.create(response=response, purpose="anchor", score=1, note="No method.", **by)
    attempt = project.attempts.create(item=item, rater=rater, size=1, needed=1, agreed=1, is_passed=True)
    attempt.exercises.create(item=item, rater=rater, response=other, agreed_score=1, given_score=1)
    item.seeded_checks.create(rater=rater, task=item.tasks.first(), agreed_score=1, given_score=0, is_agreed=False)
    project.pauses.create(item=item, rater=rater, good_until=timezone.now(), checks=3, misses=3)
    return project
