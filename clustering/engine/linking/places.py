"""The odds that two highlights, in two translations of a stimulus, mark the same words."""

from collections.abc import Sequence

import numpy as np

from clustering.engine.linking.landmarks import Floats, likeness, numbers_in, sound_of
from clustering.engine.linking.stimuli import Alignment, LandmarkedStimulus
from scoring.engine.spans import Span

_SUREST = 10
_MOST_FOR_LENGTH = 5
"""A translator may add a gloss, or put it in a word."""


class Marks:
    """Some highlights in one stimulus. Places and lengths are shares of it."""

    def __init__(self, stimulus: LandmarkedStimulus, highlights: Sequence[Sequence[Span]]) -> None:
        self.stimulus = stimulus
        text = stimulus.text
        parts = [" ".join(text[start:end] for start, end in spans) for spans in highlights]
        self.starts = np.array([spans[0][0] for spans in highlights]) / len(text)
        self.ends = np.array([spans[-1][1] for spans in highlights]) / len(text)
        self.lengths = np.array([sum(end - start for start, end in spans) for spans in highlights]) / len(text)
        edges = np.concatenate([[0], stimulus.stops, [1]])
        sentence = np.searchsorted(stimulus.stops, (self.starts + self.ends) / 2)
        self.sentence_starts, self.sentence_ends = edges[sentence], edges[sentence + 1]
        self.sounds = [sound_of(part) for part in parts]
        self.consonant_pairs = [_pairs_in(part) for part in parts]
        self.numbers = [{each.value for each in numbers_in(part, stimulus.language)} for part in parts]
        self.capitals = np.array([np.mean([word[0].isupper() for word in part.split()] or 0) for part in parts])
        self.has_case = 2 * sum(map(str.islower, text)) > len(text)


def _pairs_in(text: str) -> set[str]:
    return {sound[at : at + 2] for sound in map(sound_of, text.split()) for at in range(len(sound) - 1)}


def log_odds(first: Marks, second: Marks) -> Floats:
    """A row for each highlight of the first, and a column for each of the second.

    The weights are those of a logistic regression on half of the benchmark's passages, rounded.
    """
    odds = 3.6 + _by_place(first, second) + _by_content(first, second)
    return odds.clip(-_SUREST, _SUREST)


def _by_place(first: Marks, second: Marks) -> Floats:
    alignment = Alignment(first.stimulus, second.stimulus)

    def met(one: Floats, other: Floats) -> tuple[Floats, Floats]:
        rows, columns = alignment.meeting(one, other)
        return rows[:, None], columns[None, :]

    (start, other_start), (end, other_end) = met(first.starts, second.starts), met(first.ends, second.ends)
    opening, other_opening = met(first.sentence_starts, second.sentence_starts)
    close, other_close = met(first.sentence_ends, second.sentence_ends)
    shared = (np.minimum(close, other_close) - np.maximum(opening, other_opening)).clip(0)
    other_sentence = 1 - shared / np.minimum(close - opening, other_close - other_opening).clip(1)

    middle, other_middle = (start + end) / 2, (other_start + other_end) / 2
    leeway = 10 + np.sqrt(alignment.slack(middle) + alignment.slack(other_middle))
    leeway = leeway + (end - start + other_end - other_start) / 8
    distance = np.log1p(np.abs(middle - other_middle) / leeway)
    if first.stimulus.is_verb_final == second.stimulus.is_verb_final:
        odds = -3.7 * distance - 2.9 * other_sentence
    else:
        mirrored = np.log1p(np.abs(opening + close - middle - other_middle) / leeway)
        odds = -0.8 - 1.7 * distance - 0.6 * np.minimum(distance, mirrored) - 4.0 * other_sentence

    length, other_length = first.lengths[:, None] * alignment.size, second.lengths[None, :] * alignment.size
    difference = np.abs(length - other_length) / np.sqrt(length + other_length + 4)
    return np.asarray(odds - np.minimum(0.7 * difference, _MOST_FOR_LENGTH))


def _by_content(first: Marks, second: Marks) -> Floats:
    has, other_has = (np.array([bool(each) for each in own.numbers]) for own in (first, second))
    numbers = _overlaps(first.numbers, second.numbers, 0)
    consonants = np.minimum.outer(*([len(sound) for sound in own.sounds] for own in (first, second)))
    sound = (likeness(first.sounds, second.sounds) - 0.5).clip(0) * np.minimum(consonants, 6) / 3
    return np.asarray(
        np.where(has[:, None] & other_has, 8.1 * numbers - 0.6, -1.4 * (has[:, None] | other_has))
        + 3.3 * sound
        + 2.2 * _overlaps(first.consonant_pairs, second.consonant_pairs, 2)
        - 0.8 * np.abs(first.capitals[:, None] - second.capitals) * (first.has_case and second.has_case)
    )


def _overlaps(first: list[set[str]], second: list[set[str]], padding: int) -> Floats:
    """Jaccard's index. `padding` keeps it low for small sets."""
    return np.array([[len(one & other) / max(len(one | other) + padding, 1) for other in second] for one in first])
