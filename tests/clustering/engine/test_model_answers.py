import numpy as np
import pytest
from click.testing import CliRunner

from clustering.engine.colours import Colour, likeness_of
from clustering.engine.context import ItemContext
from clustering.engine.proposed_scores import propose_scores, side_by_side
from clustering.engine.review import ClusterInput, Grouping, cluster
from mptsite.cli import main
from scoring.engine.sentence_model.model import MOST_EMBEDDED_CHARACTERS
from tests.clustering.contrasts import CONTRASTS
from tests.support import rows_of

MODEL_ANSWERS = {"en": ["The water evaporated and left the salt"]}
TEXTS = [
    "the water evaporated and left the salt",
    "salt was left behind once all water had evaporated",
    "we used a magnet",
    "I shook it",
    "by tasting",
]


def by_topic(texts):
    """Stands in for the sentence model: it knows that drying is evaporating."""
    is_drying = np.array([any(word in text for word in ("evapor", "dried")) for text in texts])
    return np.column_stack([is_drying, ~is_drying]).astype(np.float32)


def all_alike(texts):
    """The worst that a sentence model can do with a contrast."""
    return np.ones((len(texts), 1), np.float32)


def facts_of(*rows):
    entries = [ClusterInput(text, "en", score) for text, score in rows]
    return Grouping(entries).facts(entries)


@pytest.mark.parametrize("top", [1, 2.5])
def test_model_answers_give_guesses_before_any_rating_and_settle_only_what_says_the_same(top):
    results = cluster([ClusterInput(text) for text in TEXTS], context=ItemContext(top, MODEL_ANSWERS), error_level=0.2)
    assert [result.score for result in results] == [top, top, 0, 0, 0]
    assert [result.colour for result in results] == [Colour.GREEN, *[Colour.YELLOW] * 4]


def test_a_rubric_that_agrees_with_the_model_answers_settles_nothing_else():
    entries = [ClusterInput(text, rubric_score=int("salt" in text)) for text in [*TEXTS[1:], "the water left"]]
    results = cluster(entries, context=ItemContext(1, MODEL_ANSWERS, embed=by_topic), error_level=0.2)
    assert {result.colour for result in results} == {Colour.YELLOW}


def test_model_answers_of_another_language_are_not_used():
    [result] = cluster([ClusterInput("das Salz", "de")], context=ItemContext(1, MODEL_ANSWERS))
    assert result.score is None


@pytest.mark.parametrize("rating", [None, 1])
def test_no_contrast_is_settled_by_a_model_answer_or_by_meaning(rating):
    for language, first, second in CONTRASTS:
        entries = [*[ClusterInput(first, language, rating)] * 3, ClusterInput(second, language)]
        context = ItemContext(1, {language: [first]}, embed=all_alike)
        assert cluster(entries, context=context, error_level=0.2)[-1].colour is Colour.YELLOW, second


def test_meaning_carries_a_rating_to_other_words():
    clusters = facts_of(("it evaporated", 1), ("we tried a magnet", 0), ("by tasting", 0), ("we dried a dish", None))
    assert propose_scores(clusters, 0, ItemContext())[-1].score == 0
    proposed = propose_scores(clusters, 0, ItemContext(embed=by_topic))[-1]
    assert proposed.score == 1
    assert sum(proposed.chances.values()) == pytest.approx(1)
    assert 0.5 < proposed.sureness < 1


def test_nothing_is_proposed_with_nothing_to_go_by():
    [proposed] = propose_scores(facts_of(("by tasting", None)), 0, ItemContext(embed=by_topic))
    assert (proposed.score, proposed.chances, proposed.sureness) == (None, {}, 0)


def test_those_that_mean_the_same_lie_side_by_side():
    clusters = facts_of(*((text, None) for text in ["it evaporated", "we tried a magnet", "we dried a dish", "", "no"]))
    order = side_by_side(clusters, ItemContext(embed=by_topic))
    assert sorted(order) == [0, 1, 2, 3, 4]
    assert abs(order.index(0) - order.index(2)) == 1


def test_the_diagonal_is_that_of_the_kernel():
    clusters = facts_of(*((text, None) for text in TEXTS))
    likeness, places = likeness_of(clusters, ItemContext(1, MODEL_ANSWERS, embed=by_topic)), np.arange(6)
    assert likeness.diagonal(places) == pytest.approx(likeness.kernel(places, places).diagonal())


@pytest.mark.parametrize(("text", "count"), [("salt " * 250, MOST_EMBEDDED_CHARACTERS // 1000 + 1), ("it is 6*8", 2)])
def test_neither_a_large_item_nor_math_is_embedded(text, count):
    [facts] = facts_of((text, None))
    asked = []
    likeness_of([facts] * count, ItemContext(embed=asked.append))
    assert not asked


def test_a_rating_settles_only_its_own_variant():
    entries = [ClusterInput("it is 48", "en", 0.5, 0.5, variant=("16",))] * 3
    entries += [ClusterInput("it is 48", "en", None, 0.5, variant=(price,)) for price in ("16", "17")]
    *_, same, other = cluster(entries, error_level=0.2)
    assert (same.cluster, same.colour) == (1, Colour.GREEN)
    assert (other.cluster, other.colour) == (2, Colour.YELLOW)


def test_the_command_takes_model_answers_and_says_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("\n".join(["item,response", *(f"q,{text}" for text in TEXTS), "r,salt"]))
    (tmp_path / "items.csv").write_text(f"item,max_score,model_answers\nq,2,{TEXTS[0]}")
    done = CliRunner().invoke(main, ["cluster", "a.csv", "--items", "items.csv", "--model", str(tmp_path)])
    assert [row["machine_score"] for row in rows_of(done.stdout)] == ["2", "2", "0", "0", "0", ""]
    assert "no model answers for these items: r" in done.stderr
    assert "Warning: Responses were compared by their wording alone" in done.stderr


def test_credit_is_not_proposed_for_the_denial_of_a_model_answer():
    texts = ["the salt dissolves in warm water", "the salt never dissolves in warm water", "a magnet", "by luck", "hm"]
    context = ItemContext(1, {"en": ["Salt dissolves in warm water"]})
    proposals = propose_scores(facts_of(*((text, None) for text in texts)), 0, context)
    assert [proposal.score for proposal in proposals[:2]] == [1, 0]
