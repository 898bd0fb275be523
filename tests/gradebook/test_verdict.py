import numpy as np
import pytest
from django.urls import reverse
from scipy.stats import binomtest

from benchmarks.pooled_verdict import Setting, simulate
from gradebook.engine.pooling import LEAST_AGREEMENT, Comparison, Evidence, judge, pooled_verdict
from gradebook.verdict import pooled_sample
from scoring.models import BlindTurn, Rating, Response
from scoring.scores.ratings import HumanScore, rate_response, record_rating
from tests.support import import_csv, publish


def drawn(right, wrong, undrawn=500):
    return Evidence([], [Comparison(student, student < right) for student in range(right + wrong)], undrawn)


def test_independent_responses_get_clopper_and_pearsons_interval():
    verdict = judge(drawn(900, 100))
    assert (verdict.low, verdict.high) == pytest.approx(binomtest(900, 1000).proportion_ci(0.995), abs=1e-4)


def test_errors_that_go_with_a_student_say_less():
    by_student = Evidence([], [Comparison(number // 20, number >= 20) for number in range(400)], 0)
    assert judge(drawn(380, 20)).outcome == "pass"
    assert judge(by_student).outcome == "too_little_data"


def test_checks_of_easy_responses_do_not_stand_for_the_others():
    checked = drawn(100, 0).drawn
    assert judge(Evidence(checked, [], 100)).outcome == "too_little_data"
    assert judge(Evidence(checked, [], 0)).outcome == "pass"
    assert pooled_verdict(Evidence(checked, [], 100)).more < pooled_verdict(Evidence([], [], 200)).more


def test_the_number_that_is_asked_for_settles_it():
    more = pooled_verdict(drawn(30, 0)).more
    assert [judge(drawn(30 + count, 0)).outcome for count in (more - 1, more)] == ["too_little_data", "pass"]


def test_rubrics_on_the_limit_rarely_get_a_verdict():
    random = np.random.default_rng(0)
    outcomes = [simulate(Setting(of_students=0.5), LEAST_AGREEMENT, random)[0] for _ in range(40)]
    assert outcomes.count("too_little_data") >= 35


@pytest.fixture
def scored(project):
    rows = "".join(f"{item},s{student},2 x 16 so 48\n" for item in "ab" for student in range(16))
    import_csv(project, f"item,student_id,response\n{rows}")
    project.items.update(max_score=2)
    for item in project.items.all():
        publish(item)
    return project


def test_only_fair_held_out_scores_count(scored, owner, member):
    rater = member("rater", "rae")
    *_, chosen, seen, blind = (Response.objects.get(pk=row.response_id) for row in pooled_sample(scored).undrawn)
    for response in (chosen, Response.objects.filter(partition="development").first()):
        rate_response(response=response, user=owner, human_score=HumanScore(0))
    for response in (seen, blind):
        details = {"is_second": True, "could_see_first": response is seen}
        record_rating(response, Rating.Source.DIRECT, rater, HumanScore(2), **details)
    assert [row.response_id for row in pooled_sample(scored).compared] == [blind.pk]


def test_the_sample_runs_over_the_items_and_can_be_undone(client, scored, member):
    client.force_login(member("rater", "rae"))
    url = reverse("test-sample", args=[scored.pk])
    while response := client.get(url).context["response"]:
        client.post(url, {"response": response.pk, "human_score": "2" if response.item.key == "a" else "1"})
    page = client.get(reverse("test-verdict", args=[scored.pk]))
    assert page.context["verdict"].agreement == 0.5
    assert [(tally.item.key, tally.higher) for tally in page.context["tallies"]] == [("b", 4)]
    client.post(url, {"undo": ""})
    assert len(pooled_sample(scored).drawn) == 7


def test_going_back_to_the_verdict_leaves_no_score_hidden(client, scored, member):
    client.force_login(member("rater", "rae"))
    url = reverse("test-sample", args=[scored.pk])
    client.get(url)
    assert BlindTurn.objects.exists()
    client.post(url, {"stop": ""})
    assert not BlindTurn.objects.exists()


def test_going_back_to_an_items_report_leaves_no_score_hidden(client, scored, member):
    client.force_login(member("rater", "rae"))
    url = reverse("report-sample", args=[scored.items.first().pk])
    assert '<button name="stop">' in client.get(url).text
    assert BlindTurn.objects.exists()
    client.post(url, {"stop": ""})
    assert not BlindTurn.objects.exists()


def test_a_response_that_was_left_open_can_be_closed_from_the_grid(client, scored, owner):
    client.force_login(owner)
    sample = reverse("test-sample", args=[scored.pk])
    client.post(sample, follow=True)
    assert "Close it and see the totals" in client.get(reverse("students", args=[scored.pk])).text
    grid = client.post(sample, {"stop": "students"}, follow=True)
    assert not grid.context["sheet"].hidden
    assert "Close it and see the totals" not in grid.text


def test_an_item_with_too_little_data_points_to_the_pooled_verdict(client, scored, owner):
    client.force_login(owner)
    assert client.get(scored.get_absolute_url()).text.count("Judge it with the other items") == 2


def test_a_poor_start_is_no_reason_to_give_up():
    assert pooled_verdict(drawn(18, 2, undrawn=220)).more > 0
    assert pooled_verdict(drawn(54, 6, undrawn=180)).more is None
