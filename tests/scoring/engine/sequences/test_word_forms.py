"""Another form of a word is rescued, and another word is not. The cases are model-labelled."""

import pytest

from tests.highlighting import reference_rubric, scorer


def score(reference, response, language):
    return scorer(reference_rubric(reference, tolerance=0.3)).score(response, language).score


@pytest.mark.parametrize(
    ("reference", "response", "language"),
    [
        ("die elektrischen Leitungen", "die elektrische Leitung", "de"),
        ("calentar el agua", "calentando el agua", "es"),
        ("el agua limpia y la luz solar", "el agua y luz solar", "es"),
        ("in September 1939", "in Sep 1939", "en"),
        ("about 3 × 108 metres", "about 3 x 108 metres", "en"),
        ("Muhammad al-Khwarizmi", "Muhamad Al-Khwarizmi", "en"),
    ],
)
def test_another_form_is_rescued(reference, response, language):
    assert score(reference, response, language) == 1


@pytest.mark.parametrize(
    ("reference", "response", "language"),
    [
        ("der Winkel ist kleiner", "der Winkel ist klein", "de"),
        ("das Gas ist Propan", "das Gas ist Propen", "de"),
        ("wegen der Reise", "wegen der Reis", "de"),
        ("fue con su hermano", "fue con su hermana", "es"),
        ("in June 1939", "in Jul 1939", "en"),
        ("about 3 × 108 metres", "about 3 + 108 metres", "en"),
    ],
)
def test_another_word_is_not_rescued(reference, response, language):
    assert score(reference, response, language) == 0
