"""Prepares a screen's tasks for the page. A blind check gets just what an ordinary card with no proposal gets."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from clustering.board.layout import CARD_KEYS, is_doubtful, proposed_score, runs_of_one_score
from clustering.clusters import display
from clustering.clusters.display import Contents
from clustering.models import Task
from clustering.review.seeds import shown_cluster, shown_contents
from clustering.review.sending_back import note_for_raters, noted_referral
from scoring.display.responses import Shown
from scoring.display.sequences import ShownSequence
from scoring.engine.points import Score
from scoring.models import Item
from scoring.scores.answers import stimulus_for

_ALIKE = 0.55
"""The share of words that two cards must have in common for their differences to be worth marking."""
_MOST_VARIANTS = 4
_AROUND = 30
"""Characters of the stimulus on each side of a highlight."""


class Card(NamedTuple):
    task: Task
    key: str
    shown: Shown | ShownSequence
    before: str
    after: str
    """The stimulus around a highlight, which shows its place."""
    contents: Contents | None
    note: str
    scores: list[Score]
    """Those that its key goes through: the proposed one, and then the others from the likeliest down."""

    @property
    def is_doubtful(self) -> bool:
        return is_doubtful(self.task.chances)


class CardGroup(NamedTuple):
    score: Score | None
    """The proposed one."""
    cards: list[Card]


def groups_of(item: Item, tasks: Sequence[Task]) -> list[CardGroup]:
    """Gives the cards by proposed score. Each has the words marked that the most alike card beside it lacks."""
    groups = []
    for run in runs_of_one_score([task.chances for task in tasks]):
        together = [tasks[place] for place in run]
        words = [display.words_of(item, task.response) for task in together]
        cards = [_card(item, task, _alike_neighbour(together, words, at)) for at, task in enumerate(together)]
        groups.append(CardGroup(proposed_score(together[0].chances), cards))
    return groups


def _alike_neighbour(tasks: Sequence[Task], words: Sequence[list[str]], at: int) -> Task | None:
    beside = [other for other in (at - 1, at + 1) if 0 <= other < len(tasks)]
    likeness = {other: Indel.normalized_similarity(words[at], words[other]) for other in beside}
    nearest = max(beside, key=likeness.__getitem__, default=None)
    return tasks[nearest] if nearest is not None and likeness[nearest] >= _ALIKE else None


def _card(item: Item, task: Task, neighbour: Task | None) -> Card:
    response = task.response
    shown = display.drawn(item, response)
    if neighbour:
        shown = display.compared(item, response, neighbour.response, title="Not in the card beside it").shown
    before = after = ""
    if response.spans:
        stimulus = stimulus_for(item, response.language)
        start, end = min(span[0] for span in response.spans), max(span[1] for span in response.spans)
        before, after = stimulus[max(start - _AROUND, 0) : start], stimulus[end : end + _AROUND]
    cluster = shown_cluster(task)
    contents = shown_contents(task, cluster, _MOST_VARIANTS) if cluster else None
    likely = [score for score, _ in task.chances if score in item.scale]
    scores = [*likely, *(score for score in item.scale if score not in likely)] if likely else []
    return Card(task, CARD_KEYS[task.place], shown, before, after, contents, _note(task), scores)


def _note(task: Task) -> str:
    if task.kind != Task.Kind.REFERRAL:
        return note_for_raters(task.cluster.request) if task.cluster else ""
    referral = noted_referral(task.response)
    return f"{referral.created_by} has asked for a rater's score. {referral.note}" if referral else ""
