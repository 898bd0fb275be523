"""A second score measures agreement in a report only if its rater could not see the first."""

import pytest

from clustering.models import Check
from clustering.review.blind_checks import answer_check
from scoring.projects.members import change_role
from scoring.reports.blind import score_blind
from scoring.reports.human_scores import individual_scores
from scoring.scores.ratings import HumanScore
from tests.support import import_csv, publish


@pytest.fixture
def response(project):
    item = import_csv(project, "response\n" + "it is 48\n" * 8, item="q", scale=(0, 2)).items[0]
    publish(item)
    return item.current_responses().filter(partition="held_out").first()


def score(response, user):
    return score_blind(response=response, user=user, human_score=HumanScore(1))


def pair_of(response):
    return individual_scores(response.item, "held_out")[response.pk].pair


def second_page(client, response):
    return client.get(f"/items/{response.item_id}/evaluation/sample/?second")


@pytest.mark.parametrize("route", ["responses/", "clusters/"])
def test_a_rater_who_browsed_the_first_score_gives_no_pair(client, response, member, route):
    score(response, member("rater", "ann"))
    bob = member("rater", "bob")
    client.force_login(bob)
    client.get(f"/items/{response.item_id}/{route}")
    page = second_page(client, response)
    assert page.context["response"] is None
    assert "You have looked at this item" in page.text
    score(response, bob)
    assert pair_of(response) is None
    score(response, member("rater", "cy"))
    assert pair_of(response) == (1, 1)


def test_browsing_before_the_first_score_or_after_the_second_does_no_harm(client, response, member):
    bob = member("rater", "bob")
    client.force_login(bob)
    client.get(f"/items/{response.item_id}/responses/")
    score(response, member("rater", "ann"))
    client.get(f"/items/{response.item_id}/evaluation/")
    page = second_page(client, response)
    assert page.context["response"] == response
    assert "with examples" not in page.text
    score(response, bob)
    client.get(f"/items/{response.item_id}/responses/")
    assert pair_of(response) == (1, 1)


def test_an_owner_is_not_asked_for_a_second_score(client, response, member, owner):
    score(response, member("rater", "ann"))
    client.force_login(owner)
    assert "An owner can see and export every score" in second_page(client, response).text


def test_what_was_open_in_another_role_gives_no_pair(response, member):
    developer = member("developer")
    score(response, member("rater", "ann"))
    change_role(membership=developer.memberships.get(), role="rater")
    score(response, developer)
    assert pair_of(response) is None


def test_a_check_from_the_queue_that_is_not_independent_gives_no_pair(response, member, owner):
    ann = member("rater", "ann")
    asked = {"kind": Check.Kind.SECOND, "first": score(response, ann), "expected": 1, "created_by": ann}
    answer_check(Check.objects.create(item=response.item, response=response, **asked), owner, HumanScore(1))
    assert pair_of(response) is None
