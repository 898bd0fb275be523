"""What is a label among a student's words, and what a denial before a label does."""

import pytest

from tests.scoring.engine.scoring_guides.support import outcome, scorer_with

UNCLEAR = "unclear_parts"
NUMBERS = scorer_with({"value": "7", "part": "a"}, {"value": "12", "part": "b"})
WORDS = scorer_with({"phrase": "glass", "part": "a"}, {"phrase": "heat", "part": "b"})


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("The plastic (B) let the heat out", UNCLEAR),
        ("the plastic (b) let the heat out", UNCLEAR),
        ("the second cup (2) let the heat out", UNCLEAR),
        ("I chose the glass (A) and not the plastic (B) since heat gets out", UNCLEAR),
        ("a) The plastic (B) is worse than glass b) it melts", 1),
        ("a) plastic (B) loses heat b) dunno", 0),
        ("A) plastic (B) loses heat B) dunno", 0),
        ("(A) The plastic (B) loses heat\n(B) it melts", 0),
        ("a) glass b) cup (A) keeps heat", 3),
        ("(a) glass (b) heat", 3),
        ("(A) glass (B) heat", 3),
        ("The answer to (a) is glass and the answer to (b) is heat", 3),
        ("a) the glass does not b) heat", 3),
    ],
)
def test_a_name_in_brackets_is_no_label(response, expected):
    assert outcome(WORDS.score(response)) == expected


@pytest.mark.parametrize(
    ("response", "language", "expected"),
    [
        ("Part one: 7. Part two: 12", "en", 3),
        ("for part one i got 7 and for part two i got 12", "en", 3),
        ("PART ONE 12 PART TWO 7", "en", 0),
        ("Parte uno: 7 Parte dos: 12", "es", 3),
        ("Teil eins: 7, Teil zwei: 12", "de", 3),
        ("the small part one has 7 and the big part two has 12", "en", UNCLEAR),
        ("I got (a) 7 (b) 12", "en", 3),
        ("a) 6 (like in b) 12", "en", UNCLEAR),
    ],
)
def test_labels_in_words_and_within_sentences(response, language, expected):
    assert outcome(NUMBERS.score(response, language)) == expected


@pytest.mark.parametrize(
    ("response", "language"),
    [
        ("It is not true that (a) 7 (b) 12", "en"),
        ("It is not true that (a) it is 7 (b) it is 12", "en"),
        ("It is wrong to say that a) 7. It is wrong to say that b) 12.", "en"),
        ("I dont think its a) 7 b) 12", "en"),
        ("No creo que a) 7 b) 12", "es"),
        ("Ich glaube nicht, dass a) 7 b) 12", "de"),
    ],
)
def test_a_denial_before_a_label_leaves_no_credit(response, language):
    assert outcome(NUMBERS.score(response, language)) in (0, UNCLEAR)


@pytest.mark.parametrize("lead", ["Not sure but ", "I dont know. ", "No calculator\n", "I think that "])
def test_other_words_before_the_labels_deny_nothing(lead):
    assert outcome(NUMBERS.score(f"{lead}a) 7 b) 12")) == 3
