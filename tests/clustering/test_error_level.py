"""When the random sample shows that the error level is not met, more goes to raters or the owner is told why not."""

import pytest

from clustering.models import CheckResult, ReviewPlan
from clustering.review.error_level import RandomSample
from clustering.review.queue import NextTask, lease, next_task
from clustering.review.settings import change_plan
from tests.clustering.steps import member_of, rate, sample
from tests.support import final, import_csv, run_jobs


def overturn(item, key, checker, adjudicator):
    sample(item, key, checker, 0)
    assert rate(item, adjudicator, 0).kind == "adjudication"
    run_jobs()


def pages(client, item, owner):
    client.force_login(owner)
    return [client.get(f"/items/{item.pk}/{page}/").text for page in ("clusters", "quality", "export")]


@pytest.fixture
def strict(unrated):
    ReviewPlan.objects.update(error_level=0.01)
    return unrated


def test_errors_among_similar_members_send_the_other_members_to_raters(client, strict, ann, bob, owner):
    rate(strict, ann, 2)
    sample(strict, "lights0", bob, 0)
    run_jobs()
    assert final(strict, "typo0")[1] == "cluster"  # One rater's word is not enough.

    rate(strict, owner, 0)
    run_jobs()
    assert final(strict, "typo0")[1:] == ("inferred", True)
    assert final(strict, "rights5") == (2, "cluster", False)
    assert all("More has gone to the raters" in page for page in pages(client, strict, owner))
    while next_task(item=strict, user=ann):
        rate(strict, ann, 1)
    assert final(strict, "typo1") == (1, "cluster", False)


def test_a_check_that_was_left_open_is_dropped_once_its_response_is_yellow(strict, ann, bob, owner, member):
    rate(strict, ann, 2)
    sample(strict, "lights0", bob, 0)
    rate(strict, owner, 0)
    cy = member("rater", "cy")
    left_open = lease(strict, cy, NextTask("audit", member_of(strict, "typo0").pk))
    assert next_task(item=strict, user=cy) == left_open
    run_jobs()
    assert final(strict, "typo0")[1:] == ("inferred", True)
    assert next_task(item=strict, user=cy).kind == "cluster"


def test_errors_among_computed_scores_send_them_to_raters_until_the_level_changes(project, ann, owner):
    rows = [f"{text}{number},{text},{2 if number else ''}" for text in ("gold", "silver") for number in range(9)]
    [item] = import_csv(project, "response_id,response,score\n" + "\n".join(rows), item="q", scale=(0, 2)).items
    plan = {"item": item, "user": owner, "tolerance": 0.15, "second_share": 0, "audit_share": 0}
    change_plan(error_level=0.01, **plan)
    run_jobs()
    assert final(item, "silver0") == (2, "inferred", False)

    overturn(item, "gold0", ann, owner)
    assert final(item, "silver0") == (2, "inferred", True)
    assert next_task(item=item, user=ann).response.text == "silver"

    change_plan(error_level=0.2, **plan)
    run_jobs()
    assert final(item, "silver0") == (2, "inferred", False)


def test_errors_among_exact_copies_mean_that_the_level_cannot_be_met(client, strict, ann, bob, owner):
    rate(strict, ann, 2)
    overturn(strict, "rights5", bob, owner)
    assert final(strict, "typo0") == (0, "cluster", False)
    assert all("1% cannot be met" in page for page in pages(client, strict, owner))


@pytest.mark.parametrize(
    ("level", "wrong", "tries", "is_unmet", "lacking"),
    [
        (0.05, 0, 0, False, 30),
        (0.01, 0, 30, False, 120),
        (0.05, 1, 30, False, 0),
        (0.05, 2, 30, False, 60),
        (0.05, 5, 30, True, 0),
        (0.05, 4, 90, False, 0),
        (0.05, 5, 90, True, 0),
    ],
)
def test_the_sample_grows_until_it_can_tell(level, wrong, tries, is_unmet, lacking):
    results = [CheckResult(first_points=int(number < wrong), blind_points=0, ruled_points=0) for number in range(tries)]
    found = RandomSample(level, results)
    assert found.is_unmet == is_unmet
    assert found.lacking == lacking
