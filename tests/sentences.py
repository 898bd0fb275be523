"""Synthetic responses to a question about counters, varied enough to fit a test of word order on."""

from itertools import product
from random import Random

_OPENINGS = ["I think that", "I know that", "because", "so", "you can see that", "it is 72 because"]
_FIFTHS = [
    "one fifth of the counters is 24",
    "120 divided by 5 is 24",
    "there are 24 counters in each of the groups",
    "each part of the box has 24 counters",
    "you share the counters into 5 groups of 24",
]
_RESULTS = [
    "and 24 times 3 is 72",
    "so there are 72 red counters in the box",
    "and three of the groups make 72",
    "and then you multiply it by 3 to get 72",
]
_GUESSES = ["half of the counters are red", "the box has a lot of red counters", "most of them are in the box"]

GOOD = [" ".join(parts) + "." for parts in product(_OPENINGS, _FIFTHS, _RESULTS)]
POOR = [" ".join(parts) + "." for parts in product(_OPENINGS[:5], _GUESSES)]
SCRAMBLED = "of 72 the is the counters by 24 and in of so groups divided the"
RUBRIC = {
    "traits": [
        {"name": "Answer", "positive_evidence": [{"equations": [["72"]]}]},
        {"name": "One fifth", "positive_evidence": [{"equations": [["24"]]}]},
    ]
}


def shuffled(text, seed=0):
    words = text.split()
    return " ".join(Random(seed).sample(words, len(words)))
