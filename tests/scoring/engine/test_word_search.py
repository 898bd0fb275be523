"""The quick searches of a word list find what looking at every word finds."""

import random

import pytest
from rapidfuzz.distance import OSA

from scoring.engine.word_list_files import word_list
from scoring.engine.word_lists import _words_near, is_word

WORDS = [word for group, words in word_list("en").items() if group.startswith("q ") for word in words.split()]


def test_every_listed_word_is_found_and_no_other():
    tried = {word + ending for word in WORDS for ending in ("", "s")}
    assert {word for word in tried if is_word(word, "en")} == set(WORDS)


@pytest.mark.parametrize("slips", [1, 2, 3])
def test_every_near_word_is_found(slips):
    draw = random.Random(slips)
    for word in draw.sample(WORDS, 40):
        at = draw.randint(1, len(word))
        written = word[:at] + draw.choice([word[at : at + 2][::-1], "e", "aei"]) + word[at + 2 :]
        assert set(_words_near(written, slips, "en")) == {
            near for near in WORDS if OSA.distance(written, near) <= slips
        }
