"""What the pages tell raters of their work."""

import pytest

from clustering.clusters.decisions import waiting_clusters
from clustering.models import ReviewPlan
from clustering.review.actions import flag_task
from clustering.review.blind_checks import draw_sample
from clustering.review.queue import next_task
from tests.clustering.steps import rate, turn
from tests.support import publish, run_jobs


def rate_every_cluster(item, user):
    while waiting_clusters(item).exists():
        rate(item, user, 2)
    run_jobs()


def test_a_cluster_that_waits_for_adjudication_is_no_work_for_raters(client, unrated, ann):
    flag_task(task=next_task(item=unrated, user=ann), note="Unsure")
    run_jobs()
    rate_every_cluster(unrated, ann)
    client.force_login(ann)
    page = client.get(f"/items/{unrated.pk}/clusters/").text
    assert "No cluster is waiting for a rater" in page
    assert "left to score." not in page
    assert "needs a rater" not in page
    assert '<span class="muted">waits for adjudication</span>' in page


def test_the_queue_counts_down_the_sample_once_no_cluster_is_yellow(client, unrated, ann, bob):
    client.force_login(bob)
    assert turn(client, unrated, "next")["singles"] == 0
    turn(client, unrated, "release")
    rate_every_cluster(unrated, ann)
    ReviewPlan.objects.update(audit_share=0.05)
    draw_sample(unrated)
    counts, reply = [], turn(client, unrated, "next")
    while reply["task"]:
        counts.append(reply["singles"])
        reply = turn(client, unrated, "score", task=reply["task"], human_score=2)
    assert len(counts) > 5
    assert counts == list(range(len(counts), 0, -1))


@pytest.mark.parametrize("page", ["queue", "versions/1/guide"])
def test_the_scoring_guide_says_once_what_does_not_count(client, item, ann, page):
    publish(item)
    client.force_login(ann)
    assert client.get(f"/items/{item.pk}/{page}/").text.count("offers among guesses does not count") == 1


def test_an_inferred_score_is_named_in_plain_words(client, unrated, ann, owner):
    rate(unrated, ann, 2)
    run_jobs()
    client.force_login(owner)
    for page in ("", "responses/"):
        text = client.get(f"/items/{unrated.pk}/{page}").text
        assert "Inferred from similar responses" in text
        assert "neighbours" not in text
