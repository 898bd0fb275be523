"""The random sample estimates the error among responses, although raters read each text once."""

from clustering.models import ReviewPlan
from clustering.review.blind_checks import left_to_sample
from clustering.review.error_level import RandomSample
from clustering.review.queue import next_task
from tests.clustering.steps import decide, member_of, rate, sample
from tests.support import import_csv, run_jobs

COMMON = "the first ten amendments"


def random_sample(item):
    return RandomSample.of(item, ReviewPlan.of(item))


def test_a_wrong_rare_text_weighs_no_more_than_its_share_of_the_responses(monkeypatch, project, ann, bob, owner):
    monkeypatch.setattr("clustering.review.blind_checks.random_draw", lambda *keys: 1 - 1 / (keys[-1] + 1))  # By id.
    texts = [COMMON] * 300 + ["the first ten amendmnts", "the first ten amendmets", "the first ten amendents"]
    rows = "".join(f"r{number},{text}\n" for number, text in enumerate(texts))
    [item] = import_csv(project, f"response_id,response\n{rows}", item="q", scale=(0, 2)).items
    run_jobs()
    ReviewPlan.objects.update(second_share=0)
    decide(item, "r0", ann, 2)
    run_jobs()
    while task := next_task(item=item, user=bob):
        rate(item, bob, 0 if task.response.key == "r302" else 2)
        if next_task(item=item, user=owner):
            rate(item, owner, 0)
        run_jobs()
    found = random_sample(item)
    assert len(found.counted) == 4
    assert found.wrong == (1, 302)
    assert not found.sent_back


def test_copies_count_only_as_far_as_the_draw_has_come(monkeypatch, unrated, ann, bob):
    in_order = [member_of(unrated, key).pk for key in ("rights1", "rights2", "typo0", "rights3", "rights4")]
    draws = {pk: place / 10 for place, pk in enumerate(in_order)}
    monkeypatch.setattr("clustering.review.blind_checks.random_draw", lambda *keys: draws.get(keys[-1], 0.9))
    rate(unrated, ann, 2)
    sample(unrated, "rights1", bob, 2)
    run_jobs()
    assert random_sample(unrated).wrong == (0, 2)


def test_a_checked_text_is_sampled_again_when_its_score_changes(unrated, ann, bob):
    rate(unrated, ann, 2)
    sample(unrated, "typo0", bob, 2)
    assert not left_to_sample(unrated).filter(key="typo1").exists()
    decide(unrated, "typo0", ann, 1)
    assert left_to_sample(unrated).filter(key="typo1").exists()
