from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy.stats import binomtest

from clustering.engine.colours import Facts, assess
from clustering.engine.contrasts import SampledProportion
from clustering.engine.likeness import Likeness, Subject
from clustering.engine.review import ClusterInput, Grouping, cluster
from clustering.engine.symbols import uniform_form
from scoring.engine.second_opinion import Opinion
from tests.clustering.answers import ENDINGS, IDEAS, OPENINGS


@pytest.fixture(scope="module")
def answers():
    random = Random(0)
    ideas = random.choices(list(IDEAS), [5, 3, 1, 1], k=400)
    return [(f"{random.choice(OPENINGS)} {idea} {random.choice(ENDINGS)}", IDEAS[idea]) for idea in ideas]


@pytest.fixture(scope="module")
def rated(answers):
    """A twentieth, by a rater who follows the ranks."""
    entries = [ClusterInput(text) for text, _ in answers]
    grouping = Grouping(entries)
    for _ in range(10):
        for _, at in sorted((own.rank, at) for at, own in enumerate(grouping.colour(entries)) if own.rank)[:2]:
            entries[at] = ClusterInput(answers[at][0], score=answers[at][1])
    return entries


def test_a_twentieth_rated_scores_the_rest_with_partial_credit(answers, rated):
    results = cluster(rated)
    assert np.mean([own.score == score for own, (_, score) in zip(results, answers, strict=True)]) >= 0.98
    assert all(own.score == score for own, (_, score) in zip(results, answers, strict=True) if own.colour != "yellow")


def test_accepting_more_error_leaves_less_to_rate(rated):
    yellow = [
        {at for at, own in enumerate(cluster(rated, error_level=level)) if own.colour == "yellow"}
        for level in (0.01, 0.2)
    ]
    assert yellow[1] < yellow[0]


@pytest.mark.parametrize(
    "text", ["it is not photosynthesis in green leaves", "photosynthesis in 47 green leaves", "qqq zzz vvv"]
)
def test_other_math_a_negation_and_unknown_words_stay_yellow(rated, text):
    assert cluster([*rated, ClusterInput(text)], error_level=0.2)[-1].colour == "yellow"


@pytest.mark.parametrize(
    ("chances", "colour"), [({2: 0.995, 0: 0.005}, "green"), ({2: 0.8, 0: 0.2}, "yellow"), ({2: 0.1, 0: 0.9}, "yellow")]
)
def test_the_second_opinion_settles_what_the_rubric_and_the_ratings_agree_on(answers, rated, chances, colour):
    scored = [entry._replace(rubric_score=score) for entry, (_, score) in zip(rated, answers, strict=True)]
    new = ClusterInput("photosynthesis in leaves feeds every plant", rubric_score=2, opinion=Opinion(chances))
    assert cluster([*scored, new])[-1][2:4] == (colour, 2)


def test_a_cluster_of_many_must_be_surer_than_a_single_response():
    clusters = [Facts(uniform_form(text, "en"), size=1, human=Counter([score])) for text, score in IDEAS.items()]
    clusters += [Facts(uniform_form("it is the energy from the bright sunlight", "en"), size=1)]
    [single] = assess(clusters, 0)[-1:]
    clusters[-1].size = 9
    assert assess(clusters, 0)[-1].risk > 1.5 * single.risk


def test_the_same_words_at_another_place_stay_yellow():
    known = [ClusterInput("the old dog", score=1, spans=((0, 11),)), ClusterInput("a cat", score=0, spans=((30, 35),))]
    assert cluster([*known, ClusterInput("the old dog", spans=((50, 61),))], error_level=0.2)[-1].colour == "yellow"


def test_only_a_score_that_someone_gave_is_inferred():
    assert {own.score for own in cluster([ClusterInput("gold", score=2), ClusterInput("xyzzy")])} == {2}


def test_the_first_picks_are_unlike_each_other():
    texts = ["freedom of religion"] * 20 + ["for their freedom of religion"] * 10 + ["to get away from taxes"] * 9
    ranks = {
        text: own.rank for text, own in zip(texts, cluster(list(map(ClusterInput, texts))), strict=True) if own.rank
    }
    assert ranks["to get away from taxes"] == 2


def test_raters_who_often_differ_leave_a_single_rating_in_doubt():
    def reason_among(scores):
        others = [Facts(uniform_form(str(n), "en"), size=10, human=Counter(scores)) for n in range(20)]
        return assess([Facts(uniform_form("gold", "en"), size=5, human=Counter([1])), *others], 0)[0].reason

    assert reason_among({1: 10}) == "rated"
    assert reason_among({1: 7, 0: 3}) == "unsure"


def test_the_hashed_cosines_and_the_diagonal_are_those_of_the_plain_formulas():
    texts = ["abcde", "abxde", "", "ééé", "abcdeabcde"]
    likeness, places = (
        Likeness([Subject(uniform_form(text, "en"), "en", 1, 1 if text else None) for text in texts]),
        np.arange(5),
    )
    runs = [{f"^{text}$"[at : at + n] for n in range(1, 5) for at in range(len(text) + 3 - n)} for text in texts]
    cosines = likeness.cosines(places, places)
    assert cosines == pytest.approx(np.array([[len(a & b) / (len(a) * len(b)) ** 0.5 for b in runs] for a in runs]))
    assert likeness.diagonal(places) == pytest.approx(likeness.kernel(places, places).diagonal())


@pytest.mark.parametrize(("hits", "tries"), [(0, 30), (3, 50), (7, 7)])
def test_the_interval_is_the_exact_binomial_one(hits, tries):
    assert SampledProportion(hits, tries).interval == pytest.approx(tuple(binomtest(hits, tries).proportion_ci()))
