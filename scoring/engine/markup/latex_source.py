"""Steps through the tokens of LaTeX, and tells a command from a backslash in prose."""

import re

from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.markup import latex_commands as commands

_TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|.", re.DOTALL)
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_OPTION = re.compile(r"\s*+\[([^\[\]]*+)\]")
_NEGATED_RELATION = re.compile(r"n(?:less|gtr|[lg]eq+(?:slant)?|mid|sim|cong|equiv|parallel|exists|su[bp]set(?:eq+)?)")
_AFTER_WORD = re.compile(r"(?<=[^\W\d_]{2})|(?<=[A-Z]:)")
_AFTER_MATH = re.compile(r"(?<=[\d=+)}])|(?<=[\d=+)}] )|(?<=\b[^\W\d_])")
_BEFORE_MATH = re.compile(r" ?(?:[\d(=\\-]|[^\W\d_]\b)")
_WORD_END = re.compile(r"[.,;:!?]?(?:\s++[^\W\d_]{2}|\s*+\Z)")


def is_command_at(text: str, start: int) -> bool:
    """Whether a backslash and a word, outside any delimiters, are LaTeX and not as in "yes\\no" or "C:\\temp"."""
    found = _COMMAND.match(text, start)
    if not found:
        return False
    name = found[1]
    if text.startswith("{", found.end()) or _NEGATED_RELATION.fullmatch(name):
        return True
    after_word = _AFTER_WORD.match(text, start)
    if commands.is_known(name):
        is_also_a_word = name in commands.IGNORED or name in commands.BRACKET_SIZES or name == "not"
        return not (is_also_a_word and after_word and _WORD_END.match(text, found.end()))
    if after_word or len(name) == 1 or is_escaped_line_break(found[0]):
        return False
    return bool(_AFTER_MATH.match(text, start) or _BEFORE_MATH.match(text, found.end()))


def is_escaped_line_break(token: str) -> bool:
    """Some files hold a line break as a backslash and an n, which then runs into the next word."""
    name = token[1:]
    return token.startswith("\\n") and not commands.is_known(name) and not _NEGATED_RELATION.fullmatch(name)


def unreadable(detail: str) -> UnscorableError:
    return UnscorableError(Flag.UNREADABLE, detail)


class LatexSource:
    def __init__(self, text: str, start: int, origin: int) -> None:
        self.text = text
        self.origin = origin
        self.position = start

    @property
    def here(self) -> int:
        """The place of the next token, counted from `origin`."""
        return self.position - self.origin

    def peek(self) -> str:
        token = _TOKEN.match(self.text, self.position)
        return token[0] if token else ""

    def take(self) -> str:
        token = self.peek()
        self.position += len(token)
        return token

    def ahead(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.position)

    def take_match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := self.ahead(pattern):
            self.position = found.end()
        return found

    def skip_spaces(self) -> None:
        while self.peek().isspace():
            self.position += 1

    def skip_options(self) -> None:
        """Steps over settings in square brackets."""
        while self.take_match(_OPTION):
            pass

    def raw_argument(self) -> str:
        """An argument that is a setting, and no math."""
        self.skip_spaces()
        if self.peek() != "{":
            return self.take()
        self.take()
        start, open_braces = self.position, 1
        while open_braces:
            token = self.take()
            if not token:
                raise unreadable("LaTeX ends before its closing }")
            open_braces += (token == "{") - (token == "}")
        return self.text[start : self.position - 1]
