"""Chooses among a student's attempts, on disk, so that memory does not grow with the file."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.text import composed

ATTEMPTS = {"last": "The last attempt", "first": "The first attempt", "all": "Every attempt"}


class Attempt(NamedTuple):
    """One row of a table, or one file of results."""

    place: int
    student: str
    is_unique: bool
    """False if `student` is a name, which two students may share."""
    is_answered: bool
    order: float | str
    """Attempts that have the same are in the order of their places."""


class Attempts:
    """`choice` is one of `ATTEMPTS`. With none, it is the last, but rows that share only a name are all kept."""

    def __init__(self, attempts: Iterable[Attempt], choice: str) -> None:
        if choice and choice not in ATTEMPTS:
            raise InputError(f'"{choice}" is no choice of attempts. Choose among: {", ".join(ATTEMPTS)}.')
        self._choice = choice
        self._scratch = scratch = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, scratch.close)
        scratch.execute("CREATE TABLE attempts (place INTEGER PRIMARY KEY, student, is_unique, is_answered, turn)")
        scratch.executemany("INSERT INTO attempts VALUES (?, ?, ?, ?, ?)", attempts)
        way = "ASC" if choice == "first" else "DESC"
        scratch.execute(
            f"""CREATE TABLE chosen AS SELECT place, CASE
                WHEN ? OR (? AND NOT is_unique) THEN row_number() OVER (PARTITION BY student ORDER BY turn, place)
                ELSE row_number() OVER (PARTITION BY student ORDER BY is_answered DESC, turn {way}, place {way}) = 1
            END AS number FROM attempts""",
            [choice == "all", not choice],
        )
        counts = scratch.execute("SELECT total(number = 0), total(number > 1) FROM chosen").fetchone()
        self.left_out, self.further = map(int, counts)

    def numbers(self) -> Iterator[int]:
        """For each attempt by its place: 0 if it is left out, or else its number among the student's that are kept."""
        return (number for (number,) in self._scratch.execute("SELECT number FROM chosen ORDER BY place"))

    @property
    def has_choice(self) -> bool:
        """Whether any student has several."""
        return bool(self.left_out or self.further)

    def notes(self) -> list[str]:
        """Sentences that state the choice, if there was one to make."""
        notes = []
        if self.left_out:
            notes.append(
                f"Some students have several attempts. Each one's {self._choice or 'last'} attempt with answers is "
                f"read, and {self.left_out:,} {'is' if self.left_out == 1 else 'are'} left out. "
                "You can choose the first, the last or all (with mpt convert, by --attempts)."
            )
        if self.further:
            notes.append(
                f"A student's id or name comes again {self.further:,} time{'s' * (self.further > 1)}. "
                "All are read, and the responses' ids are numbered to tell them apart."
            )
        return notes


def identity_of_student(student: str) -> str:
    """Is the same for all of a student's attempts. People type their email addresses with and without capitals."""
    return composed(student.lower() if "@" in student else student)


def response_id(student: str, number: int) -> str:
    """The id of a response in the student's attempt of that number."""
    return student if number == 1 else f"{student} ({number})"
