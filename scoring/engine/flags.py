"""Reasons to show a response to a person, and the limits past which it is not read."""

from enum import StrEnum

MAX_CHARACTERS = 20_000
MAX_NESTING = 100


class Flag(StrEnum):
    """A failure leaves the response unscored, and those in `WITHHOLDING` take away any credit. The others advise."""

    UNREADABLE = "unreadable"
    TOO_LONG = "too_long"
    TOO_DEEP = "too_deep"
    TIMEOUT = "timeout"
    SPREADSHEET = "spreadsheet"
    NO_STIMULUS = "no_stimulus"
    NO_REFERENCE = "no_reference"
    BAD_SPAN = "bad_span"
    BAD_EARLIER = "bad_earlier"
    BAD_COLUMN = "bad_column"
    UNCLEAR_PARTS = "unclear_parts"
    NOT_FOUND = "not_found"
    AMBIGUOUS = "ambiguous"
    BLANK = "blank"
    GUESSES = "guesses"
    COPIED_PROMPT = "copied_prompt"
    SCRAMBLED = "scrambled"
    UNRELATED = "unrelated"
    NUMBER = "number"
    NEGATION = "negation"
    OTHER_WORD = "other_word"
    ELSEWHERE = "elsewhere"
    WHOLE_PASSAGE = "whole_passage"
    PIECE = "piece"
    NEAR_HIGHER = "near_higher"
    SPANS_DIFFER = "spans_differ"

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self]


WITHHOLDING = frozenset({Flag.GUESSES, Flag.COPIED_PROMPT, Flag.SCRAMBLED, Flag.UNRELATED})
_DESCRIPTIONS = {
    Flag.UNREADABLE: "The markup cannot be read",
    Flag.TOO_LONG: f"The response is longer than {MAX_CHARACTERS:,} characters",
    Flag.TOO_DEEP: f"The math is nested more than {MAX_NESTING} deep",
    Flag.TIMEOUT: "A pattern took too long",
    Flag.SPREADSHEET: "The response looks like a date, a time or an error that a spreadsheet made of it",
    Flag.NO_STIMULUS: "The rubric has no stimulus in its language",
    Flag.NO_REFERENCE: "The rubric has no reference answer in its language",
    Flag.BAD_SPAN: "A span lies outside the stimulus",
    Flag.BAD_EARLIER: "Its earlier automatic score is not on the scale",
    Flag.BAD_COLUMN: "A column that the rubric uses has no usable value",
    Flag.UNCLEAR_PARTS: "The parts of the response cannot be told apart, and its score depends on them",
    Flag.NOT_FOUND: "The text is not in the stimulus",
    Flag.AMBIGUOUS: "The response can be read in several ways that score differently",
    Flag.BLANK: "The response is blank",
    Flag.GUESSES: "The response looks like a list of guesses",
    Flag.COPIED_PROMPT: "The response copies the prompt",
    Flag.SCRAMBLED: "The response looks like scrambled words, or a bare list of words or numbers",
    Flag.UNRELATED: "The response has words of an answer, but seems to be about something else",
    Flag.NUMBER: "A number is changed or cut",
    Flag.NEGATION: "A negation is lost or added",
    Flag.OTHER_WORD: "A whole word is changed",
    Flag.ELSEWHERE: "The right words at another place",
    Flag.WHOLE_PASSAGE: "The whole passage is highlighted",
    Flag.PIECE: "A piece is missing, or a forbidden one highlighted",
    Flag.NEAR_HIGHER: "Within the tolerance of a higher score",
    Flag.SPANS_DIFFER: "The text is not what its spans mark",
}


class UnscorableError(Exception):
    """Rules cannot be applied to this response, so it gets a flag and no score."""

    def __init__(self, flag: Flag, detail: str = "") -> None:
        super().__init__(f"{flag.description}: {detail}" if detail else flag.description)
        self.flag = flag


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise UnscorableError(Flag.TOO_DEEP)
