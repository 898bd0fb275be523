"""Parses the LaTeX that math editors store into layout boxes."""

import re
import unicodedata
from contextlib import suppress

from scoring.engine.flags import Flag, UnscorableError, check_nesting
from scoring.engine.markup import layout
from scoring.engine.markup.layout import Box

_OPERATORS = {
    "cdotp": "·", "centerdot": "·", "coloneq": "=", "coloneqq": "=", "longdiv": "⟌",
    "times": "×", "cdot": "·", "ast": "*", "bullet": "·", "div": "÷", "slash": "/", "pm": "±", "mp": "∓",
    "le": "≤", "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqslant": "≥", "lt": "<", "gt": ">",
    "ne": "≠", "neq": "≠", "approx": "≈", "simeq": "≈", "sim": "~", "equiv": "≡", "cong": "≅", "colon": ":",
    "to": "→", "rightarrow": "→", "Rightarrow": "⇒", "implies": "⇒", "leftarrow": "←", "iff": "⇔",
    "Leftrightarrow": "⇔", "therefore": "∴", "because": "∵", "circ": "°", "degree": "°", "angle": "∠",
    "triangle": "△", "parallel": "∥", "perp": "⊥", "in": "∈", "notin": "∉", "cup": "∪", "cap": "∩",
    "subset": "⊂", "dots": "…", "ldots": "…", "cdots": "…", "prime": "′", "percent": "%", "pounds": "£",
    "euro": "€", "vert": "|", "lvert": "|", "rvert": "|", "mid": "|", "lbrace": "{", "rbrace": "}", "lbrack": "[",
    "rbrack": "]", "lparen": "(", "rparen": ")", "backslash": "\\", "sum": "∑", "prod": "∏", "int": "∫",
    "infty": "∞", "square": "□", "Box": "□",
}  # fmt: skip
_FUNCTIONS = frozenset(
    "sin cos tan sec csc cot arcsin arccos arctan sinh cosh tanh log ln lg exp min max gcd lim det".split()  # noqa: SIM905
)
_FRACTIONS = frozenset({"frac", "dfrac", "tfrac", "cfrac", "sfrac", "nicefrac"})
_TEXT = frozenset({"text", "textrm", "textbf", "textit", "textsf", "texttt", "textnormal", "mbox", "hbox"})
_STYLES = frozenset({"mathrm", "mathbf", "mathit", "mathsf", "mathtt", "mathbb", "mathcal", "boldsymbol", "underline"})
_ACCENTS = {"overline": "¯", "bar": "¯", "dot": "˙", "hat": "^", "vec": "→", "overrightarrow": "→"}
_SIZES = frozenset({"left", "right", "middle", "mleft", "mright"}) | {
    size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")
}
_IGNORED = frozenset({"displaystyle", "textstyle", "scriptstyle", "limits", "nolimits", "hline", "!", "rm", "bf"})
_IGNORED_WITH_ARGUMENT = frozenset({"color", "textcolor", "phantom", "hspace", "vspace", "cancel", "placeholder"})
_SPACES = {" ": " ", ";": " ", ":": " ", "quad": " ", "qquad": " ", "space": " ", ",": "\u2009", "thinspace": "\u2009"}
_OTHER = frozenset({"sqrt", "operatorname", "boxed", "begin", "end", "over", "binom"})
_KNOWN = (
    frozenset().union(
        _OPERATORS, _FUNCTIONS, _FRACTIONS, _TEXT, _STYLES, _ACCENTS, _SIZES, _IGNORED, _IGNORED_WITH_ARGUMENT, _SPACES
    )
    | _OTHER
)

_TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|.", re.DOTALL)
_ESCAPE = re.compile(r"\\([$%&#_{} ])")
_DIGITS = re.compile(r"-?\d+(?:\.\d+)?")


def is_command(name: str) -> bool:
    """Whether a backslash before this word is evidence of LaTeX, and not a student's slash."""
    return name in _KNOWN or _greek(name) is not None


def parse_latex(source: str) -> Box:
    """A formula that stood between delimiters."""
    return _Parser(source, 0).formula(stop_at_space=False)


def parse_bare_latex(text: str, start: int) -> Box:
    """A formula with no delimiters, from `start` to the first space outside braces. Places count from `start`."""
    return _Parser(text, start).formula(stop_at_space=True)


def _greek(name: str) -> str | None:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().removeprefix('VAR').replace('MBDA', 'MDA')}")
    return None


def _as_one_name(box: Box) -> Box:
    """Upright letters are a unit or a word."""
    if box.children and all(part.tag == "mi" for part in box.children):
        return Box("mi", box.start, box.end, "".join(part.text for part in box.children))
    return box


def _unreadable(detail: str) -> UnscorableError:
    return UnscorableError(Flag.UNREADABLE, detail)


class _Parser:
    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.origin = start
        self.position = start
        self.depth = 0

    @property
    def here(self) -> int:
        return self.position - self.origin

    def formula(self, *, stop_at_space: bool) -> Box:
        box = self.row(closers=(), stop_at_space=stop_at_space)
        return box._replace(start=0, end=self.here)

    def peek(self) -> str:
        token = _TOKEN.match(self.text, self.position)
        return token[0] if token else ""

    def take(self) -> str:
        token = self.peek()
        self.position += len(token)
        return token

    def skip_spaces(self) -> None:
        while self.peek().isspace():
            self.position += 1

    def row(self, closers: tuple[str, ...], *, stop_at_space: bool = False) -> Box:
        """Boxes up to one of `closers`, which is left unread."""
        start = self.here
        boxes: list[Box] = []
        numerator: Box | None = None
        scripts = 0
        while (token := self.peek()) not in closers:
            if not token and closers:
                raise _unreadable(f"LaTeX ends before its closing {closers[0]}")
            if not token or (stop_at_space and token.isspace()):
                break
            if token.isspace():
                self.position += 1
                self.keep_space_between_numbers(boxes)
            elif token in "^_":
                scripts += 1
                check_nesting(self.depth + scripts)
                boxes.append(self.script(boxes.pop() if boxes else layout.row([], self.here, self.here)))
            elif token == "\\over":
                self.take()
                numerator, boxes = layout.row(boxes, start, self.here), []
            else:
                scripts = 0
                boxes.append(self.atom())
        if numerator:
            return Box("mfrac", start, self.here, children=(numerator, layout.row(boxes, numerator.end, self.here)))
        return layout.row(boxes, start, self.here)

    def keep_space_between_numbers(self, boxes: list[Box]) -> None:
        """TeX ignores spaces, but whoever typed "2 3/4", "3, 4" or "he eats" meant them."""
        before, after = (boxes[-1].text if boxes else ""), self.peek()
        in_a_word = before.isalpha() and len(boxes) > 1 and boxes[-2].text.isalpha()
        starts_a_word = self.text[self.position : self.position + 2].isalpha()
        if (
            ((before.isdigit() or before == ",") and after.isdigit())
            or (in_a_word and after.isalnum())
            or (before.isalnum() and starts_a_word)
        ):
            boxes.append(Box("mtext", self.here - 1, self.here, " "))

    def script(self, base: Box) -> Box:
        is_power = self.take() == "^"
        self.skip_spaces()
        # TeX would read 2^10 as 2¹0, which nobody means.
        if digits := _DIGITS.match(self.text, self.position):
            script = Box("mn", self.here, self.here + len(digits[0]), digits[0])
            self.position = digits.end()
        elif self.peek() == "(":
            start = self.here
            self.take()
            script = self.nested_row(")")._replace(start=start)
        else:
            script = self.argument()
        return Box("msup" if is_power else "msub", base.start, self.here, children=(base, script))

    def nested_row(self, closer: str) -> Box:
        self.depth += 1
        check_nesting(self.depth)
        box = self.row((closer,))
        self.take()
        self.depth -= 1
        return box

    def argument(self) -> Box:
        self.skip_spaces()
        if self.peek() in ("", "}"):
            raise _unreadable("a LaTeX command lacks its argument")
        if self.peek() == "{":
            return self.atom()
        self.depth += 1
        check_nesting(self.depth)
        box = self.atom()
        self.depth -= 1
        return box

    def raw_argument(self) -> tuple[str, int, int]:
        self.skip_spaces()
        if self.peek() != "{":
            start = self.here
            return self.take(), start, self.here
        self.take()
        start, open_braces = self.position, 1
        while open_braces:
            token = self.take()
            if not token:
                raise _unreadable("LaTeX ends before its closing }")
            open_braces += (token == "{") - (token == "}")
        return self.text[start : self.position - 1], start - self.origin, self.here - 1

    def atom(self) -> Box:
        start = self.here
        token = self.take()
        if token == "{":
            return self.nested_row("}")
        if token.startswith("\\") and len(token) > 1:
            return self.command(token[1:], start)
        if token in "~&":
            return Box("mtext", start, self.here, " " if token == "~" else "")
        return Box("mn" if token.isdigit() else "mi" if token.isalpha() else "mo", start, self.here, token)

    def command(self, name: str, start: int) -> Box:
        if name in _OPERATORS:
            return Box("mo", start, self.here, _OPERATORS[name])
        if name in _FUNCTIONS:
            return Box("mi", start, self.here, name)
        if name in _SPACES or name == "\\":
            return Box("mtext", start, self.here, _SPACES.get(name, "\n"))
        if name in _FRACTIONS:
            parts = (self.argument(), self.argument())
            return Box("mfrac", start, self.here, children=parts)
        if name == "sqrt":
            return self.root(start)
        if name in _TEXT:
            text, first, last = self.raw_argument()
            return layout.prose(_ESCAPE.sub(r"\1", text), first, last)
        if name in _STYLES:
            return _as_one_name(self.argument()) if name == "mathrm" else self.argument()
        if name in _ACCENTS:
            base = self.argument()
            return Box("mover", start, self.here, children=(base, Box("mo", start, self.here, _ACCENTS[name])))
        if name == "begin":
            return self.environment(start)
        if name in _SIZES or name in _IGNORED or name in _IGNORED_WITH_ARGUMENT:
            if name in _IGNORED_WITH_ARGUMENT:
                self.raw_argument()
            elif name in _SIZES and self.peek() == ".":
                self.take()
            return layout.row([], start, self.here)
        if name == "enclose":
            sign = Box("mo", start, self.here, layout.LONG_DIVISION if self.raw_argument()[0] == "longdiv" else "")
            return layout.row([sign, self.argument()], start, self.here)
        if name == "boxed":
            return self.argument()
        if not name.isalpha():
            return Box("mo", start, self.here, name)
        if letter := _greek(name):
            return Box("mi", start, self.here, letter)
        return self.named_function(self.raw_argument()[0] if name == "operatorname" else name, start)

    def root(self, start: int) -> Box:
        self.skip_spaces()
        if self.peek() != "[":
            radicand = self.argument()
            return Box("msqrt", start, self.here, children=(radicand,))
        self.take()
        degree = self.nested_row("]")
        radicand = self.argument()
        return Box("mroot", start, self.here, children=(radicand, degree))

    def named_function(self, name: str, start: int) -> Box:
        head = Box("mi", start, self.here, name)
        arguments = []
        while self.peek() == "{":
            arguments.append(self.atom())
        if arguments:
            return layout.call(head, arguments, start, self.here)
        return layout.row([head, Box("mo", start, self.here, layout.FUNCTION_APPLICATION)], start, self.here)

    def environment(self, start: int) -> Box:
        if self.raw_argument()[0] in ("array", "tabular"):
            self.raw_argument()
        self.depth += 1
        check_nesting(self.depth)
        lines: list[list[Box]] = [[]]
        while True:
            lines[-1].append(self.row(("\\end", "&", "\\\\")))
            closer = self.take()
            if closer == "\\end":
                break
            if closer == "\\\\":
                lines.append([])
        self.raw_argument()
        self.depth -= 1
        return layout.table(lines, start, self.here)
