"""Reasons to show a response to a person, and the limits past which it is not read."""

from enum import StrEnum

MAX_CHARACTERS = 20_000
MAX_NESTING = 100


class Flag(StrEnum):
    """A failure leaves the response unscored. The other flags only advise."""

    UNREADABLE = "unreadable"
    TOO_LONG = "too_long"
    TOO_DEEP = "too_deep"
    TIMEOUT = "timeout"
    BLANK = "blank"
    GUESSES = "guesses"
    COPIED_PROMPT = "copied_prompt"

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self]


_DESCRIPTIONS = {
    Flag.UNREADABLE: "The markup cannot be read",
    Flag.TOO_LONG: f"The response is longer than {MAX_CHARACTERS:,} characters",
    Flag.TOO_DEEP: f"The math is nested more than {MAX_NESTING} deep",
    Flag.TIMEOUT: "A pattern took too long",
    Flag.BLANK: "The response is blank",
    Flag.GUESSES: "The response looks like a list of guesses",
    Flag.COPIED_PROMPT: "The response copies the prompt",
}


class UnscorableError(Exception):
    """Rules cannot be applied to this response, so it gets a flag and no score."""

    def __init__(self, flag: Flag, detail: str = "") -> None:
        super().__init__(f"{flag.description}: {detail}" if detail else flag.description)
        self.flag = flag


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise UnscorableError(Flag.TOO_DEEP)
