from clustering.models import Check, ReviewPlan
from clustering.review.error_level import RandomSample
from clustering.review.quality import double_scoring, rater_records
from clustering.review.queue import next_task, release_tasks
from clustering.review.undo import undo_task
from tests.clustering.steps import member_of, rate
from tests.pages import unwrapped
from tests.support import final, run_jobs


def test_a_second_rater_who_agrees_changes_nothing(unrated, doubled, ann, bob):
    assert next_task(item=unrated, user=ann).kind == "cluster"
    assert rate(unrated, bob, 2).response == doubled.response
    assert double_scoring(unrated) == (1, 1)
    assert final(unrated, doubled.response.key) == (2, "cluster", False)
    assert not Check.objects.open().exists()


def test_a_disagreement_is_yellow_until_a_third_rater_rules(unrated, doubled, ann, bob, member):
    rate(unrated, bob, 0)
    run_jobs()
    assert final(unrated, "typo0") == (2, "cluster", True)
    assert member_of(unrated, "typo0").cluster.colour == "yellow"
    assert [next_task(item=unrated, user=party, adjudicating=True) for party in (ann, bob)] == [None, None]
    ruling = rate(unrated, member("rater", "cy"), 0)
    assert final(unrated, doubled.response.key) == (0, "adjudication", False)
    assert final(unrated, "typo0") == (0, "cluster", False)
    records = [(each.rater.username, each.covered, each.with_raters, each.upheld) for each in rater_records(unrated)]
    assert records == [("ann", 0, (0, 1), (0, 1)), ("bob", 0, (0, 1), (1, 1)), ("cy", 9, (0, 0), (0, 0))]
    undo_task(task=ruling)
    assert final(unrated, doubled.response.key) == (2, "cluster", True)


def test_an_undone_decision_needs_no_second_rater(unrated, doubled, ann, bob):
    undo_task(task=doubled)
    assert next_task(item=unrated, user=bob).kind == "cluster"


def test_a_blind_check_shows_no_score_and_no_name(client, unrated, doubled, bob):
    client.force_login(bob)
    page = unwrapped(client.post(f"/items/{unrated.pk}/queue/turn/", {"action": "next"}).json()["html"])
    assert "the bill of rights" in page
    assert [word for word in ("ann", "second", 'class="score"', "blind") if word in page] == []


def test_the_random_sample_estimates_the_error_that_remains(client, unrated, ann, bob, owner):
    for _ in range(4):
        rate(unrated, ann, 2)
    run_jobs()
    assert next_task(item=unrated, user=bob) is None
    ReviewPlan.objects.update(audit_share=0.1)
    sampled = []
    while task := next_task(item=unrated, user=bob):
        sampled.append(task.response_id)
        rate(unrated, bob, 2 if len(sampled) < 6 else 0)
    # Every text, each once.
    assert len(sampled) == len(set(sampled)) == 6
    assert RandomSample.of(unrated, ReviewPlan.of(unrated)).wrong == (1, 6)
    client.force_login(owner)
    assert "16.7%</span> and probably between 0.4% and 64.1%" in client.get(f"/items/{unrated.pk}/quality/").text
    rate(unrated, owner, 2)
    assert RandomSample.of(unrated, ReviewPlan.of(unrated)).wrong == (0, 6)


def test_the_sample_is_mixed_in_while_clusters_are_yellow(unrated, ann):
    rate(unrated, ann, 2)
    run_jobs()
    ReviewPlan.objects.update(audit_share=0.5)
    kinds = set()
    for _ in range(20):
        kinds.add(next_task(item=unrated, user=ann).kind)
        release_tasks(item=unrated, user=ann)
    assert kinds == {"audit", "cluster"}
