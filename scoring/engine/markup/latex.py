"""Parses the LaTeX that math editors store into layout boxes."""

import re
import sys
from collections.abc import Callable

from scoring.engine.flags import check_nesting
from scoring.engine.markup import latex_commands as commands
from scoring.engine.markup import layout
from scoring.engine.markup.latex_source import LatexSource, is_escaped_line_break, unreadable
from scoring.engine.markup.layout import EMPTY_BOX, Box
from scoring.engine.markup.seen import END, LOWERED, RAISED, STRUCK, end_of_part
from scoring.engine.markup.styles import USUAL_STYLES, StyleEffect

_DIGITS = re.compile(r"-?\d+(?:\.\d+)?")
_BEFORE_NEXT_POWER = re.compile(r"\d(?=[1-9]\d*+(?:\.\d++)?\^)")
_BEFORE_OPERAND = re.compile(r"10|-?\d++(?=\s*+[({]|\s*+\\m?left|(?>(?:\s|\\[ ,])+)(?:[\d\\]|[^\W\d_]\b))|-?\d")
_SCRIPT_IN_SCRIPT = re.compile(r"\{(?=_)")
_CALL = re.compile(r"\s*+(?:\(|\\m?left\s*+\()")
_LETTER = re.compile(r"[^\W\d_]")
_PROSE = re.compile(rf"[^\\{{}}$~{RAISED}{LOWERED}{STRUCK}]++")
_STAR = re.compile(r"\*")
_LINE_SPACING = re.compile(r"\[-?[\d.]++\s*+(?:pt|em|ex|mm|cm)\]")
_NO_BRACKET = re.compile(r"\s*+[.?]")
_CHARACTER_CODE = re.compile(r'\s*+"([0-9A-F]{2,5}) ?')
_NEGATED = {"=": "≠", "∈": "∉"}
_SCRIPT_SIGNS = ("^", "_", RAISED, LOWERED)


def parse_latex(source: str, margin: int) -> Box:
    """A formula with its delimiters, each `margin` characters long."""
    return _Parser(source[:-margin], margin, 0).row(closers=())


def parse_bare_latex(text: str, start: int) -> Box:
    """A formula with no delimiters, from `start` to the first space outside braces. Places count from `start`."""
    return _Parser(text, start, start).row(closers=(), stop_at_space=True)


def _as_one_name(box: Box) -> Box:
    """Upright letters are a unit or a word."""
    parts = list(layout.flattened([box]))
    if parts and all(part.tag == "mi" and part.text.isalpha() for part in parts):
        return Box("mi", box.start, box.end, "".join(part.text for part in parts))
    return box


class _Parser(LatexSource):
    def __init__(self, text: str, start: int, origin: int) -> None:
        super().__init__(text, start, origin)
        self.depth = 0
        self.in_struck_work = False

    def nested(self, parse: Callable[[], Box]) -> Box:
        self.depth += 1
        check_nesting(self.depth)
        box = parse()
        self.depth -= 1
        return box

    def row(self, closers: tuple[str, ...], *, stop_at_space: bool = False) -> Box:
        """Boxes up to one of `closers`, which is left unread."""
        start = self.here
        boxes: list[Box] = []
        numerator: Box | None = None
        scripts = 0
        while (token := self.peek()) not in closers:
            if not token and closers:
                raise unreadable(f"LaTeX ends before its closing {closers[0].replace(END, 'tag')}")
            if not token or (stop_at_space and (token.isspace() or (boxes and is_escaped_line_break(token)))):
                break
            if token.isspace():
                self.position += 1
                self.keep_space_between_numbers(boxes)
            elif token in _SCRIPT_SIGNS:
                scripts += 1
                check_nesting(self.depth + scripts)
                boxes.append(self.script(boxes.pop() if boxes else layout.row([], self.here, self.here)))
            elif token == "\\over":
                self.take()
                numerator, boxes = layout.row(boxes, start, self.here), []
            elif token in ("\\limits", "\\nolimits"):
                self.take()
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
        sign = self.take()
        tag: layout.Tag = "msup" if sign in ("^", RAISED) else "msub"
        if sign == "_" and layout.takes_operand(base) and self.take_match(_SCRIPT_IN_SCRIPT):
            # MathLive opens the base's box after "log", so whoever types "log_2" is in a second one.
            parts = [self.nested(lambda: self.script(base)), self.nested_row("}")]
            return layout.row(parts, base.start, self.here)
        script = self.nested_row(END) if sign in (RAISED, LOWERED) else self.script_argument(base)
        return Box(tag, base.start, self.here, children=(base, script))

    def script_argument(self, base: Box) -> Box:
        """TeX would read 2^10 as 2¹0, which nobody means. But \\log_28 is log₂8, and 2^32^4 is 2³2⁴."""
        self.skip_spaces()
        start = self.here
        shortest = _BEFORE_OPERAND if layout.takes_operand(base) else _BEFORE_NEXT_POWER
        if digits := self.take_match(shortest) or self.take_match(_DIGITS):
            return Box("mn", start, self.here, digits[0])
        if self.peek() == "(":
            self.take()
            return self.nested_row(")")._replace(start=start)
        return self.argument()

    def nested_row(self, closer: str) -> Box:
        # Not through `nested`, which would take too much of Python's stack at the deepest nesting allowed.
        self.depth += 1
        check_nesting(self.depth)
        box = self.row((closer,))
        self.take()
        self.depth -= 1
        return box

    def argument(self) -> Box:
        self.skip_spaces()
        if self.peek() in ("", "}"):
            raise unreadable("a LaTeX command lacks its argument")
        return self.atom() if self.peek() == "{" else self.nested(self.atom)

    def text_argument(self) -> Box:
        """An argument that is prose, in which spaces count and there may be commands and formulas."""
        self.skip_spaces()
        return self.nested(self.text_group) if self.peek() == "{" else self.argument()

    def text_group(self) -> Box:
        self.take()
        start = self.here
        boxes = []
        while (token := self.peek()) != "}":
            first = self.here
            if not token:
                raise unreadable("LaTeX ends before its closing }")
            if words := self.take_match(_PROSE):
                boxes.append(layout.prose(words[0], first, self.here))
            elif token == "\\(" or (token == "$" and self.has_closing_dollar()):
                self.take()
                boxes.append(self.nested_row("$" if token == "$" else "\\)"))
            elif token in (RAISED, LOWERED):
                boxes.append(self.script(layout.row([], first, first)))
            else:
                boxes.append(self.text_argument() if token == "{" else self.atom())
        box = layout.row(boxes, start, self.here)
        self.take()
        return box

    def has_closing_dollar(self) -> bool:
        """A dollar sign in prose is a price if no other follows it, or if that one is a price too."""
        closing = self.text.find("$", self.position + 1)
        between = self.text[self.position : closing]
        is_price = self.text[closing + 1 : closing + 2].isdigit()
        return closing > 0 and not is_price and between.count("{") == between.count("}")

    def atom(self) -> Box:
        start = self.here
        token = self.take()
        if token == "{":
            return self.nested_row("}")
        if token == STRUCK:
            first, last = self.position, end_of_part(self.text, self.position - 1)
            self.position = min(last + 1, len(self.text))
            return layout.struck(Box("mtext", start, self.here, self.text[first:last]), start, self.here)
        if token.startswith("\\") and len(token) > 1:
            name = token[1:]
            return self.sign(name, start) or self.style(name, start) or self.structure(name, start)
        if token in "~&":
            return Box("mtext", start, self.here, " " if token == "~" else "")
        return Box("mn" if token.isdigit() else "mi" if token.isalpha() else "mo", start, self.here, token)

    def sign(self, name: str, start: int) -> Box | None:
        """A command that stands for a sign, a name or a space."""
        if name in commands.OPERATORS:
            return Box("mo", start, self.here, commands.OPERATORS[name])
        if name in commands.FUNCTIONS:
            return Box("mi", start, self.here, name)
        if name in commands.SPACES:
            self.take_match(_LINE_SPACING)
            return Box("mtext", start, self.here, commands.SPACES[name])
        if name == "hspace":
            self.take_match(_STAR)
            width = self.raw_argument()
            return Box("mtext", start, self.here, "" if width.startswith("-") else " ")
        if name == "char" and (code := self.take_match(_CHARACTER_CODE)):
            letter = chr(min(int(code[1], 16), sys.maxunicode))
            return Box("mi", start, self.here, letter) if letter.isalpha() else None
        if name == "not":
            negated = _NEGATED.get("".join(part.text for part in layout.flattened([self.argument()])))
            return Box("mo", start, self.here, negated) if negated else None
        if not name.isalpha() and name not in commands.IGNORED:
            return Box("mo", start, self.here, name)
        letter = commands.LETTERS.get(name) or commands.NUMBER_SETS.get(name) or commands.greek_letter(name) or ""
        return Box("mi", start, self.here, letter) if letter else None

    def style(self, name: str, start: int) -> Box | None:
        """A command that changes how its argument looks."""
        if name in commands.TEXT:
            return self.text_argument()
        if name in commands.STYLES:
            if name == "bbox":
                self.skip_options()
            box = self.argument()
            if name == "mathbb" and (letter := commands.NUMBER_SETS.get(_as_one_name(box).text)):
                return Box("mi", start, self.here, letter)
            return _as_one_name(box) if name == "mathrm" else layout.or_empty_box(box) if name == "boxed" else box
        if name in commands.STYLES_WITH_SETTING:
            return self.styled(name, start)
        if name in commands.STRIKES or name in commands.TEXT_STRIKES:
            self.skip_options()
            return self.struck(start, self.argument if name in commands.STRIKES else self.text_argument)
        if name == "cancelto":
            result = self.argument()
            return layout.row([self.struck(start, self.argument), result], start, self.here)
        if name == "enclose":
            notation = self.raw_argument()
            self.skip_options()
            return layout.enclosed(notation, self.argument(), start, self.here)
        if name in commands.BRACES:
            box = self.argument()
            return None if self.peek() == "^" else box  # A label above the brace is no power.
        if name in commands.IGNORED_WITH_ARGUMENT:
            self.raw_argument()
        elif name in commands.BRACKET_SIZES:
            self.take_match(_NO_BRACKET)
        elif name not in commands.IGNORED:
            return None
        return layout.row([], start, self.here)

    def styled(self, name: str, start: int) -> Box:
        self.skip_options()
        setting = self.raw_argument()
        effects = USUAL_STYLES.effects(style=setting, classes=setting)
        if StyleEffect.STRUCK in effects:
            return self.struck(start, self.argument)
        box = self.text_argument() if name == "colorbox" else self.argument()
        return layout.row([], start, self.here) if StyleEffect.HIDDEN in effects else box

    def struck(self, start: int, parse_argument: Callable[[], Box]) -> Box:
        was_struck, self.in_struck_work = self.in_struck_work, True
        self.skip_spaces()
        digits = self.take_match(_DIGITS)
        box = Box("mn", start, self.here, digits[0]) if digits else parse_argument()
        self.in_struck_work = was_struck
        return layout.struck(box, start, self.here)

    def structure(self, name: str, start: int) -> Box:
        """A command that arranges its arguments."""
        if name in commands.FRACTIONS:
            parts = (self.argument(), self.argument())
            return Box("mfrac", start, self.here, children=parts)
        if name in commands.BINOMIALS:
            head = Box("mi", start, self.here, "binom")
            parts = (layout.or_empty_box(self.argument()), layout.or_empty_box(self.argument()))
            return layout.call(head, parts, start, self.here)
        if name in commands.ACCENTS:
            base = self.argument()
            return layout.accented(base, commands.ACCENTS[name], start, self.here)
        if name == "overset" and self.raw_argument().strip() in (".", "\\cdot", "\\bullet"):
            base = self.argument()
            return layout.accented(base, commands.ACCENTS["dot"], start, self.here)
        if name == "placeholder":
            self.skip_options()  # Its name, its state and the item's own default, none of which the student wrote.
            filled = self.argument() if self.peek() == "{" else layout.row([], start, self.here)
            return Box("mi", start, self.here, EMPTY_BOX) if layout.is_blank(filled) else filled
        if name == "sqrt":
            return self.root(start)
        if name == "operatorname":
            return self.operator_name(start)
        if name == "begin":
            return self.nested(lambda: self.environment(start))
        if self.in_struck_work:
            return Box("mtext", start, self.here, name)
        raise unreadable(f"the LaTeX command \\{name[:40]} is not understood here")

    def root(self, start: int) -> Box:
        self.skip_spaces()
        if self.peek() != "[":
            radicand = self.argument()
            return Box("msqrt", start, self.here, children=(radicand,))
        self.take()
        degree = self.nested_row("]")
        radicand = self.argument()
        return Box("mroot", start, self.here, children=(radicand, degree))

    def operator_name(self, start: int) -> Box:
        """MathLive makes one of every unit, even where it only starts a word, as "inch" does "inches"."""
        self.take_match(_STAR)
        letters = self.argument()
        name = _as_one_name(letters)
        if self.peek() == "{":
            arguments = [self.atom()]
            return layout.call(name, arguments, start, self.here)
        if self.ahead(_CALL):
            return layout.row([name, Box("mo", start, self.here, layout.FUNCTION_APPLICATION)], start, self.here)
        if self.ahead(_LETTER):
            return layout.row(
                [Box("mi", name.start, name.end, letter) for letter in name.text] or [name], start, self.here
            )
        return name

    def environment(self, start: int) -> Box:
        name = self.raw_argument().removesuffix("*")
        if name not in commands.ENVIRONMENTS:
            raise unreadable(f"the LaTeX environment {name[:40]} is not understood")
        if name in ("array", "tabular"):
            self.skip_options()
            self.raw_argument()
        lines: list[list[Box]] = [[]]
        while True:
            lines[-1].append(self.row(("\\end", "&", "\\\\")))
            closer = self.take()
            if closer == "\\end":
                break
            if closer == "\\\\":
                self.take_match(_LINE_SPACING)
                lines.append([])
        self.raw_argument()
        table = layout.table(lines, start, self.here)._replace(text=commands.TABLE_BRACES.get(name, ""))
        brackets = commands.MATRIX_BRACKETS.get(name)
        return layout.fenced([table], start, self.here, *brackets) if brackets else table
