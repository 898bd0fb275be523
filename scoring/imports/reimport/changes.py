"""What an import would replace, with the old and the new values."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple

from scoring.db.bulk import batched
from scoring.engine.prompts.pictures import with_short_addresses
from scoring.engine.text import shortened
from scoring.models import Project, User
from scoring.projects.access import Access
from scoring.scores.hidden import hidden_scores

MOST_LISTED = 2_000
"""Of each kind."""
_LONGEST_VALUE = 300
_SHARED_START = 60
_ITEM_DETAILS = {"title": "title", "kind": "kind", "min_score": "lowest score", "max_score": "highest score"}
_ITEM_TEXTS = {"prompts": "prompt", "stimuli": "stimulus", "model_answers": "list of model answers", "guides": "guide"}


class Kind(StrEnum):
    """In the order in which a preview lists them."""

    SET_ASIDE = "set_aside"
    """A rating of a text that is revised."""
    TEXT = "text"
    SCORE = "score"
    DECISION = "decision"
    """An imported score takes the place of a cluster decision."""
    NOT_FINAL = "not_final"
    """A rater's own rating ranks above the imported score."""
    ATTRIBUTE = "attribute"
    """Or the language, or the student's id."""
    ITEM = "item"
    EMPTIED = "emptied"
    """An empty cell, which leaves the stored value as it is."""
    SCORE_ADDED = "score_added"
    """To a response that is there already."""


_OF_SCORES = frozenset({Kind.SET_ASIDE, Kind.SCORE, Kind.DECISION, Kind.NOT_FINAL, Kind.EMPTIED})
_HARMLESS = frozenset({Kind.NOT_FINAL, Kind.EMPTIED, Kind.SCORE_ADDED})


class Correction(NamedTuple):
    """One value of one response or item."""

    kind: Kind
    row: int
    item: str
    key: str
    what: str
    old: str
    new: str
    response_id: int | None = None


class Corrections:
    """Counts them all, and keeps the first of each kind."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._first: dict[Kind, list[Correction]] = {kind: [] for kind in Kind}

    def add(self, change: Correction) -> None:
        """Of long values, it keeps the part where they begin to differ."""
        self.counts[change.kind] += 1
        if self.counts[change.kind] > MOST_LISTED:
            return
        old, new = change.old, change.new
        shared = sum(1 for _ in takewhile(bool, map(eq, old, new)))
        start = shared - _SHARED_START
        if start > 0 and max(len(old), len(new)) > _LONGEST_VALUE:
            old, new = f"…{old[start:]}", f"…{new[start:]}"
        short = change._replace(old=shortened(old, _LONGEST_VALUE), new=shortened(new, _LONGEST_VALUE))
        self._first[change.kind].append(short)

    def shown_to(self, user: User, project: Project) -> list[Correction]:
        """Without held-out responses for an author, and without the scores that a rater is to give blind."""
        changes = [change for kind in Kind for change in self._first[kind]]
        access = Access(user, project, project.memberships.get(user=user).role)
        is_hidden: dict[int, bool] = {}
        for item in project.items.filter(key__in={change.item for change in changes if change.response_id}):
            hidden = hidden_scores(item, access).responses
            for ids in batched({change.response_id or 0 for change in changes if change.item == item.key}):
                responses = access.responses(item).filter(pk__in=ids)
                is_hidden |= dict.fromkeys(responses.values_list("pk", flat=True), False)
                is_hidden |= dict.fromkeys(responses.filter(hidden).values_list("pk", flat=True), True)
        return [
            change
            for change in changes
            if change.response_id is None
            or (change.response_id in is_hidden and not (is_hidden[change.response_id] and change.kind in _OF_SCORES))
        ]


def replaces_more(counts: Mapping[str, int], shown: Mapping[str, int]) -> bool:
    """Whether an import replaces more of anything than its preview showed."""
    return any(count > shown.get(kind, 0) for kind, count in counts.items() if kind not in _HARMLESS)


def item_texts(state: Mapping[str, Any]) -> dict[tuple[str, str], str]:
    """The texts of an item's state in `Import.item_changes`, by what each is called and its language."""
    return {
        (what, language): text if isinstance(text, str) else "\n".join(text)
        for name, what in _ITEM_TEXTS.items()
        for language, text in state.get(name, {}).items()
    }


def item_changes(row: int, key: str, before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[Correction]:
    """`before` and `after` are as `Import.item_changes` has them."""
    old_texts = item_texts(before)
    values: Iterable[tuple[str, object, object]] = [
        *((what, before[name], after[name]) for name, what in _ITEM_DETAILS.items()),
        ("step", before.get("step", 1), after.get("step", 1)),
        *(
            (
                f"{what} in {language}",
                with_short_addresses(old_texts.get((what, language), "")),
                with_short_addresses(text),
            )
            for (what, language), text in item_texts(after).items()
        ),
    ]
    return (Correction(Kind.ITEM, row, key, "", what, str(old), str(new)) for what, old, new in values if old != new)
