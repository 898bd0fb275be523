from itertools import combinations, product
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustering.engine import grouping
from clustering.engine.grouping import TOLERANCE, group
from clustering.engine.review import ClusterInput, cluster
from clustering.engine.symbols import UniformForm, uniform_form
from scoring.engine.sequences.symbols import Symbols

LEAD = "after working through all of it carefully I think that it is "


def plain_ndissimilarity(first, second):
    lengths = [0] * (len(second) + 1)
    for symbol in first:
        above = lengths[:]
        for at, other in enumerate(second):
            lengths[at + 1] = above[at] + 1 if symbol == other else max(above[at + 1], lengths[at])
    return 1 - 2 * lengths[-1] / (len(first) + len(second))


@given(st.lists(st.text("ab", min_size=6, max_size=12), max_size=20))
def test_every_member_lies_within_the_tolerance_of_its_representative(texts):
    placements = group([UniformForm(tuple(text)) for text in texts])
    for text, (representative, distance) in zip(texts, placements, strict=True):
        assert distance == pytest.approx(plain_ndissimilarity(text, texts[representative]))
        assert distance <= TOLERANCE + 1e-9
        assert placements[representative].representative == representative


@given(st.lists(st.text("ab", min_size=1, max_size=14), max_size=30), st.integers(0, 5))
def test_a_form_founds_a_cluster_only_if_no_representative_is_near(texts, fixed):
    fixed = min(fixed, len(texts))
    with patch.object(grouping, "_BLOCK", 4):
        placements = group([UniformForm(tuple(text)) for text in texts], fixed=fixed)
    leaders = {placement.representative for placement in placements}
    for new, other in product(leaders - set(range(fixed)), leaders):
        assert new == other or plain_ndissimilarity(texts[new], texts[other]) > TOLERANCE


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 8)), max_size=12), st.booleans())
def test_highlights_in_one_cluster_overlap_each_other(places, first_is_unknown):
    spans = [()] * first_is_unknown + [((start, start + length),) for start, length in places]
    placements = group([uniform_form("the dog", "en", spans=own) for own in spans])
    for one, other in combinations(range(first_is_unknown, len(spans)), 2):
        [(start, end)], [(other_start, other_end)] = spans[one], spans[other]
        if placements[one].representative == placements[other].representative:
            assert max(start, other_start) < min(end, other_end)
        else:
            assert spans[one] != spans[other]


@pytest.mark.parametrize(
    ("first", "second", "together"),
    [
        ("The Bill of Rights.", "the bill of rigths", True),
        ("2 x 16", "<math><apply><times/><cn>2</cn><cn>16</cn></apply></math>", True),
        ("café", "cafe\u0301", True),
        (LEAD + "48", LEAD + "-48", False),
        (LEAD + "48", LEAD + "4.8", False),
        (LEAD + "red", LEAD + "not red", False),
        (LEAD + "likely", LEAD + "unlikely", False),
        (LEAD + "fair", LEAD + "unfair", False),
        (LEAD + "legal", LEAD + "illegal", False),
        (LEAD + "linear", LEAD + "non-linear", False),
        (LEAD + "48 not 46", LEAD + "46 not 48", False),
        (LEAD + "not red but blue", LEAD + "red but not blue", False),
        (LEAD + "A is not big and B is big", LEAD + "A is big and B is not big", False),
        (LEAD + "not simplified", LEAD + "not simplfied", True),
        ("I do not know", "i dont know", True),
        (LEAD + "48 kg", LEAD + "48 g", False),
        (LEAD + "48 kg", LEAD + "48 kilograms", True),
        (LEAD + "48", LEAD + "48%", False),
        (LEAD + "the 2nd", LEAD + "the 3rd", False),
        ("48", "- 48", False),
    ],
)
def test_what_shares_a_cluster(first, second, together):
    results = cluster([ClusterInput(first), ClusterInput(second)])
    assert (results[0].cluster == results[1].cluster) == together


@pytest.mark.parametrize(
    ("language", "first", "second", "together"),
    [("ru", "я думаю, это верный ответ", "я думаю, это неверный ответ", False), ("tr", "IŞIK", "ışık", True)],
)
def test_what_shares_a_cluster_in_other_languages(language, first, second, together):
    results = cluster([ClusterInput(first, language), ClusterInput(second, language)])
    assert (results[0].cluster == results[1].cluster) == together


def test_symbols():
    assert uniform_form("नमस्ते 👍🏽!", "hi").symbols[-1] == "👍🏽"
    assert uniform_form("Two  words.", "de", Symbols.WORDS).symbols == ("two", "words")
    assert uniform_form("start -1_0 end", "en", Symbols.ACTIONS).symbols == ("start", "-1_0", "end")


def test_colours_scores_and_ranks():
    entries = [
        *[
            ClusterInput("freedom of religion", score=1),
            ClusterInput("freedom of religon"),
            ClusterInput("the freedom of religion"),
        ],
        *[ClusterInput("gold", score=0), ClusterInput("gold")],
        *[ClusterInput("taxes", score=0), ClusterInput("taxes", score=1)],
        *[ClusterInput("xyzzy quux")] * 3,
        ClusterInput("jump"),
    ]
    results = cluster(entries)
    assert [result.colour for result in results] == ["green"] * 3 + ["red"] * 2 + ["yellow"] * 6
    assert [result.score for result in results[:7]] == [1, 1, 1, 0, 0, 0, 1]
    assert None not in [result.score for result in results]
    assert {entries[at].response: result.rank for at, result in enumerate(results) if result.rank} == {
        "xyzzy quux": 1,
        "jump": 2,
        "taxes": 3,
    }
    assert sum(result.is_representative for result in results) == len({result.cluster for result in results})


def test_a_rubric_that_disagrees_with_people_makes_a_cluster_yellow():
    colours = [
        cluster([ClusterInput("gold", score=1), ClusterInput("gold", rubric_score=by_rubric)])[1].colour
        for by_rubric in (1, 0)
    ]
    assert colours == ["green", "yellow"]
