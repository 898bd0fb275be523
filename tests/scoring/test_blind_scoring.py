"""Which ratings a report rests on while raters work, and the page that gives it those it lacks."""

import pytest

from clustering.clusters.decisions import decide_cluster
from clustering.models import Check
from clustering.review.blind_checks import answer_check, begin_sample_check
from clustering.review.progress import progress_by_language
from clustering.review.rulings import rule_on
from scoring.engine.evaluation.checks import CheckOutcome
from scoring.imports.undo import undo_import
from scoring.models import Opening, Rating
from scoring.projects.members import choose_languages
from scoring.reports.blind import score_blind
from scoring.reports.dashboard import dashboard
from scoring.reports.fair_sample import fairest_sample
from scoring.reports.human_scores import individual_scores
from scoring.reports.report import summary_of
from scoring.scores.ratings import HumanScore, adjudicate, rate_response, record_rating
from tests.support import import_csv, publish, run_jobs


@pytest.fixture
def ann(member):
    return member("rater", "ann")


@pytest.fixture
def bob(member):
    return member("rater", "bob")


@pytest.fixture
def few(monkeypatch):
    """A check needs four responses."""
    for module in ("reports.fair_sample", "engine.evaluation.checks", "engine.evaluation.report"):
        monkeypatch.setattr(f"scoring.{module}.FEWEST", 4)


def held_out(item, **filters):
    return item.current_responses().filter(partition="held_out", **filters).order_by("pk")


def individual_score_of(response):
    return individual_scores(response.item, "held_out")[response.pk][:2]


def test_a_ruling_on_a_blind_check_of_the_rubric_is_no_truth(item, ann, owner):
    publish(item)
    response = held_out(item, final__source="rubric").first()
    check = begin_sample_check(response, ann)
    answer_check(check, ann, HumanScore(1))
    rule_on(check=check, user=owner, human_score=HumanScore(check.expected))
    assert check.expected != 1
    assert individual_score_of(response) == (1, None)


def test_a_ruling_between_two_people_is_the_truth_of_that_response_alone(item, ann, bob, owner):
    response = held_out(item, final__rating=None, text__startswith="four").first()
    cluster = response.member.cluster
    cluster.representative = response
    cluster.save()
    first = decide_cluster(cluster=cluster, revision=cluster.revision, user=ann, human_score=HumanScore(2))
    assert response.pk not in individual_scores(item, "held_out")
    details = {"response": response, "cluster": cluster, "first": first, "expected": 2, "created_by": ann}
    check = Check.objects.create(item=item, kind="second", **details)
    answer_check(check, bob, HumanScore(0))
    rule_on(check=check, user=owner, human_score=HumanScore(1))
    assert individual_score_of(response) == (1, None)
    assert len(individual_scores(item, "held_out")) == 11


@pytest.mark.parametrize(
    ("acts", "human"),
    [
        ("ann:direct:2 bob:blind:1", (2, (2, 1))),
        ("ann:blind:2 bob:blind:1", (2, (2, 1))),
        ("ann:direct:2 bob:blind:1 ann:direct:1", (1, (2, 1))),
        ("ann:direct:2 bob:blind:1 owner:adjudication:0", (0, (2, 1))),
        ("owner:imported:0 bob:blind:1 ann:direct:1", (1, (0, 1))),
        ("owner:imported:0 owner:score2:1 bob:blind:2", (0, (0, 1))),
        ("owner:imported:0 owner:blind:1", (0, (0, 1))),
        ("ann:blind:1 bob:direct:1", (1, None)),
        ("ann:direct:1 ann:blind:1", (1, None)),
        ("ann:blind:1 ann:blind:1", (1, None)),
        ("owner:score2:0 owner:score2:1", (1, None)),
    ],
)
def test_a_pair_is_of_two_people_who_could_not_see_each_other_s_score(item, ann, bob, owner, acts, human):
    response = held_out(item, final__rating=None).first()
    for act in acts.split():
        name, how, score = act.split(":")
        source = {"blind": "direct", "score2": "imported"}.get(how, how)
        user = {"ann": ann, "bob": bob, "owner": owner}[name]
        record_rating(response, source, user, HumanScore(int(score)), is_second=how in ("blind", "score2"))
    assert individual_score_of(response) == human


def unrated_item(project, rows):
    item = import_csv(project, "response,language\n" + "\n".join(rows), item="q", scale=(0, 2)).items[0]
    publish(item)
    return item


def test_ratings_from_review_never_move_a_verdict_that_has_a_fair_sample(item, ann, few):
    publish(item)
    import_csv(item.project, "response\n" + "it is 48\n" * 80, item="q")
    run_jobs()
    before = summary_of(item)
    for response in item.responses.filter(pk__in=fairest_sample(item, "held_out").unrated[-8:]):
        adjudicate(response=response, user=ann, human_score=HumanScore(0))
    assert summary_of(item) == before
    assert len(fairest_sample(item, "held_out").set_aside) == 8


def test_small_batches_do_not_pass_review_off_as_a_random_sample(project, ann):
    for number in range(6):
        item = import_csv(project, "response\n" + f"it is {number}\n" * 4, item="q", scale=(0, 2)).items[0]
    rate_response(response=held_out(item).last(), user=ann, human_score=HumanScore(0))
    assert fairest_sample(item, "held_out").is_biased


def score_next(client, url, score=None):
    """As the rubric would, unless a score is given."""
    response = client.get(url).context["response"]
    client.post(url, {"response": response.pk, "human_score": response.final.machine.score if score is None else score})
    return response


def test_two_raters_reach_a_verdict_with_no_imported_score(client, project, ann, bob, few):
    item = unrated_item(project, ["2*16 so 48,en", "it is 48,en", "no idea,en"] * 20)
    url = f"/items/{item.pk}/evaluation/sample/"
    client.force_login(ann)
    assert f'href="{url}">Score a random sample' in client.get(f"/items/{item.pk}/evaluation/").text
    page = client.get(url)
    assert page.context["shown"].result is None
    assert "<mark" not in page.text
    assert "button current" not in page.text
    scored = [score_next(client, url) for _ in range(8)]
    assert client.get(f"{url}?second").context["response"] is None
    assert summary_of(item).verdict.outcome is CheckOutcome.TOO_LITTLE_DATA
    client.force_login(bob)
    assert [score_next(client, f"{url}?second") for _ in range(8)] == scored
    assert summary_of(item).verdict.outcome == CheckOutcome.PASS
    assert summary_of(item).figures.double_scored == 8
    assert "Read the warnings below" in client.get(f"/items/{item.pk}/evaluation/").text
    assert not Opening.objects.exists()


def test_a_rater_of_one_language_makes_a_random_sample_of_it(client, project, ann):
    item = unrated_item(project, ["it is 48,en", "c'est 48,fr-CA"] * 50)
    choose_languages(membership=ann.memberships.get(), written="French")
    client.force_login(ann)
    languages = {score_next(client, f"/items/{item.pk}/evaluation/sample/").language for _ in range(4)}
    assert languages == {"fr-CA"}
    assert not fairest_sample(item, "held_out").is_biased


def test_a_repeat_or_a_bad_post_records_nothing_and_a_slip_can_be_undone(client, item, ann, bob):
    publish(item)
    url, direct = f"/items/{item.pk}/evaluation/sample/", Rating.objects.active().filter(source="direct")
    client.force_login(ann)
    response = score_next(client, url, 1)
    development = item.responses.filter(partition="development").first()
    for pk, score in ((response.pk, 2), (response.pk, 9), (development.pk, 1), ("x", 1), (10**30, 1)):
        assert 'role="alert"' in client.post(url, {"response": pk, "human_score": score}, follow=True).text
    assert direct.count() == 1
    assert client.post(url, {"undo": ""}, follow=True).context["response"] == response
    assert "undone already" in client.post(url, {"undo": ""}, follow=True).text
    assert direct.count() == 0
    for user, score in ((ann, 2), (bob, 0)):
        score_blind(response=response, user=user, human_score=HumanScore(score))
    assert individual_score_of(response) == (2, (2, 0))


def test_what_an_owner_is_shown_counts_as_opened(client, item, owner):
    url = f"/items/{item.pk}/evaluation/sample/"
    client.force_login(owner)
    assert "shown" not in client.get(url).context
    assert Opening.objects.count() == 0
    page = client.post(url, follow=True)
    assert "shown" in page.context
    assert Opening.objects.get().response == page.context["response"]


def test_the_dashboard_has_the_review_s_own_progress_and_its_open_questions(client, item, ann, owner):
    publish(item)
    client.force_login(owner)
    assert "1</a> cluster to rate" in client.get(item.project.get_absolute_url()).text
    cluster = item.clusters.get(colour="yellow")
    decide_cluster(cluster=cluster, revision=cluster.revision, user=ann, human_score=HumanScore(1))
    answer_check(
        begin_sample_check(held_out(item, final__source="imported", final__score=0)[0], ann), ann, HumanScore(2)
    )
    run_jobs()
    page = client.get(item.project.get_absolute_url()).text
    assert "to rate" not in page
    assert "1</a> to adjudicate" in page
    assert dashboard(item.project)[0].settled == progress_by_language(item.clusters.all())[""].settled == 52


def test_a_response_that_is_only_open_on_the_page_does_not_stop_an_undo(client, project, ann, owner):
    item = unrated_item(project, ["it is 48,en"] * 12)
    client.force_login(ann)
    assert client.get(f"/items/{item.pk}/evaluation/sample/").context["shown"]
    undo_import(batch=project.imports.get(), user=owner)
    assert not item.responses.exists()
