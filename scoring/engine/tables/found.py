"""What a file says beside its rows, when it is not a table with one row for each response."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from scoring.engine.spans import Span
from scoring.engine.tables.headers import Records
from scoring.engine.text import shortened

ROLES = ("item", "student_id", "response", "score", "response_id", "language", "score2", "spans")
"""The names that a reshaped table keeps for columns with a role. It always has the first four."""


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
    first_answers: dict[str, str] = field(default_factory=dict)
    """In a wide table, the first students' answers that are not blank, by student."""
    hottexts: dict[str, Span] = field(default_factory=dict)
    """The place in the stimulus of each piece that can be selected, by its identifier."""

    def highlight(self, identifiers: Iterable[str]) -> tuple[str, tuple[Span, ...]]:
        """The words and the spans of these hottexts, in the order of the stimulus."""
        spans = tuple(sorted({self.hottexts[identifier] for identifier in identifiers}))
        return " | ".join(self.stimulus[start:end] for start, end in spans), spans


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
    has_parts: bool = False
    """Whether it has questions such as 3a and 3b, which may be read as one item or as several."""
    is_of_items: bool = False
    written_header: Sequence[str] = ()
    """The file's own names for its columns."""
    written_scores: Sequence[str] = ()
    """Some of its scores, before they were put in one form."""
    language: str = ""
    """The tag that the file gives itself."""


def listed(names: list[str]) -> str:
    """The first names in quotation marks, and how many more there are."""
    shown = ", ".join(f'"{shortened(name)}"' for name in names[:12])
    return f"{shown} and {len(names) - 12:,} more" if len(names) > 12 else shown
