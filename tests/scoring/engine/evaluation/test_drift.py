from random import Random

import pytest

from scoring.engine.evaluation.drift import Arrival, FirstBatch


def batch(seed, size=400, *, words=3000, score=0.5, flags=0.02):
    random = Random(seed)
    return [
        Arrival(
            at, f"it is {int(words ** random.random())}", int(random.random() < score), "x" * (random.random() < flags)
        )
        for at in range(size)
    ]


@pytest.mark.parametrize(
    ("changes", "drifted"),
    [
        ({}, []),
        ({"score": 0.7}, ["scores"]),
        ({"flags": 0.15}, ["flags"]),
        ({"words": 10**12}, ["responses not seen before", "words not seen before"]),
    ],
)
def test_only_what_changed_has_drifted(changes, drifted):
    assert FirstBatch(batch(0)).drift_of(batch(1, **changes), range(2)).drifted == drifted


def test_a_small_batch_is_not_judged():
    drift = FirstBatch(batch(0)).drift_of(batch(1, 5, score=1, flags=1), range(2))
    assert not drift.is_judged
    assert drift.drifted == []


def test_case_and_spacing_make_no_new_response_but_a_sign_does():
    later = [Arrival(1, "it is  48.", 1, ""), Arrival(2, "It is -48", 1, "")]
    shares = FirstBatch([Arrival(0, "It is 48", 1, "")]).drift_of(later, ()).shares
    assert {share.key: share.ids for share in shares} == {"flagged": [], "new": [2], "new-words": [2]}
