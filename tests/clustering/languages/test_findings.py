from collections import Counter
from random import Random

import pytest
from scipy.stats import fisher_exact

from clustering.engine.contrasts import Contrast, Proportion, corrected, share_contrasts
from clustering.engine.findings import LinkSummary, ResponseCell, find
from clustering.engine.repeats import repeated_pieces
from scoring.engine.sequences.rubric import LanguageSettings
from tests.highlighting import PASSAGE, highlight_rubric, span

LANGUAGES = ["de", "en", "fr-CA", "fr-FR"]
ROWS = {link: LinkSummary(dict.fromkeys(LANGUAGES, f"answer {link}")) for link in range(1, 5)}
USUAL = {(1, 1): 172, (2, 0): 12, (3, 0): 10, (4, 0): 6}
"""By link and score."""


def found(rows=ROWS, everywhere=USUAL, **odd):
    cells = Counter()
    for language in LANGUAGES:
        for (link, score, *rescued), count in odd.get(language.replace("-", "_"), everywhere).items():
            cells[ResponseCell(link, language, language, score, score, False, bool(rescued))] = count
    return [(each.kind.value, each.group, each.link) for each in find(cells, rows, 0)]


def test_alike_groups_give_nothing():
    assert found() == []


def test_a_wrong_answer_that_is_common_everywhere():
    assert found(everywhere={(1, 1): 160, (2, 0): 40}) == [("common_wrong", "", 2)]


def test_one_variant_stands_out_and_the_others_are_not_blamed():
    assert found(fr_CA={(1, 1): 130, (2, 0): 56, (3, 0): 8, (4, 0): 6}) == [
        ("frequency", "fr-CA", 2),
        ("scores", "fr-CA", None),
    ]


def test_a_baseline_that_leaves_a_group_out_is_named():
    wrong = {"de": 10, "en": 10, "fr-CA": 150, "fr-FR": 70}
    cells = Counter(
        {ResponseCell(1, tag, tag, score): 200 - n if score else n for tag, n in wrong.items() for score in (0, 1)}
    )
    first, second = (each.sentence for each in find(cells, ROWS, 0) if each.kind == "scores")
    assert "in 3 others" in first
    assert "in de and en" in second


def test_an_answer_that_one_language_lacks():
    assert ("frequency", "de", 2) in found(everywhere={(1, 1): 160, (2, 0): 40}, de={(1, 1): 160, (3, 0): 40})


def test_linked_clusters_that_are_scored_differently():
    assert found(en={(1, 1): 172, (2, 1): 12, (3, 0): 10, (4, 0): 6}) == [("scored_differently", "en", 2)]


def test_a_rescue_rate_that_stands_out():
    assert found(de={**USUAL, (1, 1): 112, (1, 1, "rescued"): 60}) == [("rescues", "de", None)]


def test_small_groups_are_not_compared():
    assert found(de={(2, 0): 29}) == []


def test_a_difference_that_only_follows_the_borders_of_clusters_is_none():
    split, joined = {(1, 1): 100, (2, 1): 90, (3, 0): 10}, {(1, 1): 190, (3, 0): 10}
    near = ROWS | {1: ROWS[1]._replace(neighbours={2}), 2: ROWS[2]._replace(neighbours={1})}
    assert [bool(found(rows, split, de=joined)) for rows in (ROWS, near)] == [True, False]


def test_an_answer_that_could_not_be_linked_is_compared_only_where_it_could():
    french = {link: row._replace(languages={"fr-CA", "fr-FR"} if link == 2 else set()) for link, row in ROWS.items()}
    assert found(french, {(1, 1): 200}, fr_CA={(1, 1): 100, (2, 1): 100}, fr_FR={(1, 1): 100, (2, 1): 100}) == []


def test_chance_alone_seldom_gives_a_finding():
    random = Random(0)

    def drawn():
        return Counter(random.choices(list(USUAL), [80, 7, 7, 6], k=60))

    assert sum(bool(found(de=drawn(), en=drawn(), fr_CA=drawn(), fr_FR=drawn())) for _ in range(100)) <= 5


def test_the_test_is_fishers_and_the_correction_holms():
    [contrast] = share_contrasts({"a": Proportion(3, 50), "b": Proportion(14, 60)}, lambda own, rest: True)
    assert contrast.group == "b"
    assert contrast.p == pytest.approx(2 * fisher_exact([[14, 46], [3, 47]], "greater").pvalue)
    contrasts = [Contrast("", (), p, 1, True, "") for p in (0.04, 0.01, 0.012, 0.5)]
    assert corrected(contrasts) == [None, pytest.approx(0.04), pytest.approx(0.04), None]


def test_a_piece_that_stands_twice_in_one_stimulus_and_once_in_another():
    twice = highlight_rubric("old stone bridge")
    assert list(repeated_pieces(twice, {})) == []
    once = LanguageSettings(stimulus="Le vieux pont est vieux pontifiant.", minimum=((3, 13),))
    seen = {"en": Counter({(span("old stone bridge", PASSAGE, 1),): 3, (span("old stone bridge"),): 7})}
    [finding] = repeated_pieces(twice.changed(languages=twice.languages | {"fr": once}), seen)
    assert finding.group == "en"
    assert finding.piece == 1
    assert "stands 2 times in the stimulus in en, and once in fr. 3 of its 10" in finding.sentence
