import pytest

import mpt_studio
from clustering.engine.colours import Facts
from clustering.engine.merging import mergeable
from clustering.engine.symbols import uniform_form
from tests.clustering.contrasts import CONTRASTS, SAME

UNRELATED = ["no idea", "because of magic", "bananas", "we ran out of time", "ask my teacher", "purple monkeys"]


def among_others(first, score):
    """Rated responses that make the model sure of whatever looks like the first."""
    alike = [f"{first} {ending}" for ending in ("for sure", "as our book says", "and nothing else", "like last week")]
    return [*((text, score) for text in alike), *((text, 1 - score) for text in UNRELATED)] * 3


@pytest.mark.parametrize(("language", "first", "second"), CONTRASTS)
def test_a_contrast_is_not_settled_by_the_rating_of_the_other(language, first, second):
    settled = []
    for rated, unrated in ((first, second), (second, first)):
        for score, copies, is_alone in ((1, 1, True), (0, 20, True), (1, 20, False), (0, 1, False)):
            rows = [*[(rated, score)] * copies, *([] if is_alone else among_others(rated, score)), (unrated, None)]
            texts, scores = zip(*rows, strict=True)
            results = mpt_studio.cluster(texts, scores, language=language, min_score=0, error_level=0.2, tolerance=0.3)
            if results[-1].cluster == results[0].cluster or results[-1].colour != "yellow":
                settled.append((unrated, score, copies, is_alone))
    assert settled == []


@pytest.mark.parametrize(("language", "first", "second"), SAME)
def test_misspellings_and_small_words_join(language, first, second):
    for texts in ([first, first, second], [second, second, first]):
        results = mpt_studio.cluster(texts, [1, None, None], language=language)
        assert (results[-1].cluster, results[-1].colour) == (1, "green")


@pytest.mark.parametrize(("language", "first", "second"), CONTRASTS)
def test_a_contrast_is_not_offered_for_a_merge(language, first, second):
    clusters = [Facts(uniform_form(text, language), language) for text in (first, second)]
    assert not mergeable(clusters, [0], [1]).get(0)


@pytest.mark.parametrize(("language", "first", "second"), CONTRASTS)
def test_a_contrast_is_never_stored_as_a_copy(language, first, second):
    assert uniform_form(first, language).digest != uniform_form(second, language).digest


def test_small_words_beyond_the_tolerance_are_offered_and_inferred():
    texts = ["the supreme court", "I think that it is the supreme court"]
    assert mergeable([Facts(uniform_form(text, "en"), "en") for text in texts], [0], [1]) == {0: [1]}
    rows = [(texts[0], 1), *among_others(texts[0], 1), (texts[1], None)]
    assert mpt_studio.cluster(*zip(*rows, strict=True), error_level=0.2)[-1].colour == "green"


def test_a_rubric_that_is_blind_to_a_contrast_does_not_settle_it():
    rows = [("shape A is bigger", 1), *among_others("shape A is bigger", 1), ("shape B is bigger", None)]
    texts, scores = zip(*rows, strict=True)
    by_rubric = [int("bigger" in text) for text in texts]
    assert mpt_studio.cluster(texts, scores, scored=by_rubric, error_level=0.2)[-1].colour == "yellow"


def test_a_misspelt_representative_does_not_gather_two_words():
    texts = [f"the animal in the picture is {word}" for word in ("eothermic", "eothermic", "exothermic", "geothermic")]
    texts += [f"the salt in the dish is a {word}" for word in ("nitrte", "nitrte", "nitrate", "nitrite")]
    results = mpt_studio.cluster(texts)
    assert results[2].cluster != results[3].cluster
    assert results[6].cluster != results[7].cluster


@pytest.mark.parametrize(("start", "end", "together"), [(1, 41, True), (7, 40, False), (0, 43, True), (0, 46, False)])
def test_a_highlight_may_cut_a_word_but_not_lose_or_gain_one(start, end, together):
    passage = "rarely does the ferry leave from the quay late"
    spans = [[(0, 41)], [(0, 41)], [(start, end)]]
    results = mpt_studio.cluster([passage[slice(*places[0])] for places in spans], spans=spans)
    assert (results[0].cluster == results[-1].cluster) == together


@pytest.mark.parametrize("has_rubric", [False, True])
@pytest.mark.parametrize("added", ["and also every state governor", "together with local police chiefs and mayors"])
def test_added_words_are_not_settled_by_the_rating_of_the_shorter_answer(added, has_rubric):
    rated = "the supreme court of the united states decides what the constitution means"
    rows = [(rated, 1), *among_others(rated, 1), (f"{rated} {added}", None)]
    texts, scores = zip(*rows, strict=True)
    by_rubric = [int("court" in text) for text in texts] if has_rubric else None
    assert mpt_studio.cluster(texts, scores, scored=by_rubric, error_level=0.2)[-1].colour == "yellow"
