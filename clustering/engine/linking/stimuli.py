"""Aligns two translations of a stimulus, so that a place in one can be found in the other."""

from functools import lru_cache

import numpy as np

from clustering.engine.linking.landmarks import Floats, landmarks_of, likeness

_WORTH = {"number": 3.0, "stop": 2.5, "mark": 1.5}
_LEAST_LIKENESS = 0.8
_FURTHEST = 0.25
"""Apart, as a share of the stimulus, that two landmarks can be and still be the same."""
_VERB_FINAL = "am az bn eu fa gu hi ja ka kk kn ko ky ml mn mr my ne pa si ta te tr ur uz"
"""Languages that put the verb last, and with it much else in the opposite order."""
_MOST_PAIRS = 1500


class LandmarkedStimulus:
    """Places are shares of its length."""

    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = text, language
        self.is_verb_final = language.partition("-")[0] in _VERB_FINAL.split()
        self.landmarks = landmarks_of(text, language)
        self.places = np.array([each.place for each in self.landmarks]) / len(text)
        self.kinds = np.array([each.kind for each in self.landmarks], str)
        self.stops = self.places[self.kinds == "stop"]
        self.size = sum(map(_breadth, text))
        """In about the letters that it would have in an alphabet."""


def _breadth(character: str) -> float:
    return 3.0 if "\u4e00" <= character <= "\u9fff" else 1.5 if "\u3040" <= character <= "\u30ff" else 1.0


@lru_cache(maxsize=128)
def landmarked_stimulus(text: str, language: str) -> LandmarkedStimulus:
    return LandmarkedStimulus(text, language)


class Alignment:
    """The chain of shared landmarks that keeps their order and stretches the text between them least."""

    def __init__(self, first: LandmarkedStimulus, second: LandmarkedStimulus) -> None:
        self.size = (first.size + second.size) / 2
        chain = _best_chain(_shared(first, second), self.size)
        self._first, self._second = chain.T

    def meeting(self, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        """Places in both, on one scale of letters halfway between them."""
        middle = (self._first + self._second) / 2 * self.size
        return np.interp(first, self._first, middle), np.interp(second, self._second, middle)

    def slack(self, places: Floats) -> Floats:
        """For places on that scale: the letters to the nearest landmark, which is how unsure they are."""
        middle = (self._first + self._second) / 2 * self.size
        return np.asarray(np.abs(places[..., None] - middle).min(axis=-1))


def _shared(first: LandmarkedStimulus, second: LandmarkedStimulus) -> Floats:
    """Rows of a place in the first, a place in the second, and the worth of their being alike."""
    if not (first.landmarks and second.landmarks):
        return np.empty((0, 3))
    values = [[each.value for each in own.landmarks] for own in (first, second)]
    alike = likeness(*values)
    consonants = np.minimum.outer(*([len(value) for value in own] for own in values))
    is_word = (first.kinds == "word")[:, None]
    by_kind = np.array([_WORTH.get(kind, 0) for kind in first.kinds])[:, None]
    worth = np.where(is_word, np.minimum(consonants - 2, 4) * (alike - 0.6) * 2, by_kind)
    is_pair = (first.kinds[:, None] == second.kinds) & (alike >= np.where(is_word, _LEAST_LIKENESS, 1))
    is_pair &= np.abs(first.places[:, None] - second.places) <= _FURTHEST
    rows, columns = np.nonzero(is_pair)
    best = np.sort(np.argsort(-worth[rows, columns], kind="stable")[:_MOST_PAIRS])
    rows, columns = rows[best], columns[best]
    return np.column_stack([first.places[rows], second.places[columns], worth[rows, columns]])


def _best_chain(pairs: Floats, size: float) -> Floats:
    """As in Gale and Church's sentence alignment, lengths differ by about the root of their mean."""
    points = np.vstack([[0, 0, 0], pairs, [1 + 1e-9, 1 + 1e-9, 0]])
    one, other = ((points[:, None, side] - points[None, :, side]) * size for side in (0, 1))
    strain = np.abs(one - other) / np.sqrt(np.abs(one + other) + 20)
    cost = np.where((one > 0) & (other > 0), strain + strain**2 / 4, np.inf)
    gains, came_from = np.zeros(len(points)), np.zeros(len(points), int)
    for at in range(1, len(points)):
        options = gains[:at] - cost[at, :at]
        came_from[at] = options.argmax()
        gains[at] = options[came_from[at]] + points[at, 2]
    chain = [len(points) - 1]
    while chain[-1]:
        chain.append(int(came_from[chain[-1]]))
    return points[chain[::-1], :2]
