"""What a file says beside its rows, when it is not a table with one row for each response."""

from collections.abc import Callable
from dataclasses import dataclass, field

from scoring.engine.spans import Span
from scoring.engine.tables.headers import Records


@dataclass
class FoundItem:
    """One question, as a platform's file describes it."""

    key: str
    prompt: str = ""
    max_score: float | None = None
    title: str = ""
    stimulus: str = ""
    model_answers: list[str] = field(default_factory=list)
    guide: str = ""
    hottexts: dict[str, Span] = field(default_factory=dict)
    """The place in the stimulus of each piece that can be selected, by its identifier."""


@dataclass
class Reshaped:
    """A platform's file, presented as an ordinary table whose columns have the usual names."""

    description: str
    records: Callable[[], Records]
    """It reads the file again. Rows keep their numbers in the file, so several may have the same."""
    items: dict[str, FoundItem]
    """By key, in the test's order."""
    notes: list[str]
    """What was chosen or left out."""
    has_answers: bool = True
    has_attempts: bool = False
    """Whether any student has several."""
    is_of_items: bool = False
