"""Errors that are the input's fault and whose message is meant for the user."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(ValueError):
    """A file, rubric or setting cannot be used. Each problem says what is wrong and where."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the file's name before each problem."""
    try:
        yield
    except InputError as error:
        raise InputError(*(f"{path.name}: {problem}" for problem in error.problems)) from error
