"""The LaTeX commands that are understood. Any other makes a response unreadable, since it may change the meaning."""

import unicodedata
from contextlib import suppress

from scoring.engine.markup.layout import DIFFERENTIAL, EMPTY_BOX


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


OPERATORS = {
    "cdotp": "·", "centerdot": "·", "coloneq": "=", "coloneqq": "=", "longdiv": "⟌", "ldotp": ".",
    "times": "×", "cdot": "·", "ast": "*", "bullet": "·", "div": "÷", "slash": "/", "pm": "±", "mp": "∓",
    "plusmn": "±", "le": "≤", "leq": "≤", "leqq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqq": "≥",
    "geqslant": "≥", "lt": "<", "gt": ">", "ne": "≠", "neq": "≠", "approx": "≈", "thickapprox": "≈", "simeq": "≈",
    "doteq": "≈", "sim": "~", "equiv": "≡", "cong": "≅", "colon": ":", "propto": "∝", "varpropto": "∝",
    "to": "→", "rightarrow": "→", "longrightarrow": "→", "rarr": "→", "mapsto": "→", "Rightarrow": "⇒", "rArr": "⇒",
    "Longrightarrow": "⇒", "implies": "⇒", "leftarrow": "←", "gets": "←", "larr": "←", "Leftarrow": "⇐", "lArr": "⇐",
    "impliedby": "⇐", "iff": "⇔", "Leftrightarrow": "⇔", "Longleftrightarrow": "⇔", "lrArr": "⇔",
    "leftrightarrow": "↔", "rightleftharpoons": "⇌", "uparrow": "↑", "downarrow": "↓", "therefore": "∴",
    "because": "∵", "forall": "∀", "exists": "∃", "land": "∧", "wedge": "∧", "lor": "∨", "vee": "∨", "neg": "¬",
    "lnot": "¬", "circ": "°", "degree": "°", "deg": "°", "textdegree": "°", "angle": "∠", "measuredangle": "∠",
    "triangle": "△", "parallel": "∥", "perp": "⊥", "in": "∈", "notin": "∉", "cup": "∪", "cap": "∩",
    "subset": "⊂", "subseteq": "⊆", "supset": "⊃", "supseteq": "⊇", "setminus": "∖", "emptyset": "∅",
    "varnothing": "∅", "dots": "…", "ldots": "…", "cdots": "…", "prime": "′", "doubleprime": "″", "percent": "%",
    "pounds": "£", "euro": "€", "yen": "¥", "cent": "¢", "textdollar": "$", "checkmark": "✓", "vert": "|",
    "lvert": "|", "rvert": "|", "mid": "|", "lbrace": "{", "rbrace": "}", "lbrack": "[", "rbrack": "]",
    "lparen": "(", "rparen": ")", "langle": "⟨", "rangle": "⟩", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈",
    "rceil": "⌉", "backslash": "\\", "textbackslash": "\\", "textasciitilde": "~", "textasciicircum": "^",
    "textbraceleft": "{", "textbraceright": "}", "sum": "∑", "prod": "∏", "int": "∫", "intop": "∫", "smallint": "∫",
    "partial": "∂", "infty": "∞", "square": EMPTY_BOX, "Box": EMPTY_BOX,
}  # fmt: skip
LETTERS = {
    "exponentialE": "e", "imaginaryI": "i", "imaginaryJ": "j", "differentialD": DIFFERENTIAL,
    "capitalDifferentialD": "D", "ell": "l",
}  # fmt: skip
NUMBER_SETS = {"N": "ℕ", "Z": "ℤ", "Q": "ℚ", "R": "ℝ", "C": "ℂ"}
FUNCTIONS = _names("sin cos tan sec csc cot arcsin arccos arctan sinh cosh tanh coth log ln lg exp min max gcd lim det")
FRACTIONS = _names("frac dfrac tfrac cfrac sfrac nicefrac")
BINOMIALS = _names("binom dbinom tbinom")
TEXT = _names("text textrm textbf textit textsf texttt textnormal textup textsl textmd emph mbox hbox fbox uline")
STYLES = _names(
    "mathrm mathbf mathit mathsf mathtt mathbb mathcal mathfrak mathscr mathnormal mathbfit boldsymbol bm bold "
    "underline boxed bbox ensuremath displaylines mathord mathbin mathrel mathop mathopen mathclose mathpunct"
)
STYLES_WITH_SETTING = _names("textcolor colorbox class htmlClass style htmlStyle cssId htmlId htmlData")
BRACES = _names("overbrace underbrace")
ACCENTS = {
    "overline": "¯", "bar": "¯", "dot": "˙", "hat": "^", "widehat": "^", "vec": "→", "overrightarrow": "→",
    "overleftrightarrow": "↔", "overlinesegment": "¯", "overarc": "⌒",
}  # fmt: skip
STRIKES = _names("cancel bcancel xcancel")
TEXT_STRIKES = _names("sout xout st textst strike strikeout strikethrough")
BRACKET_SIZES = _names("left right middle mleft mright") | {
    size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
IGNORED = _names(
    "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits hline ! / - negthinspace rm bf it sf tt "
    "bfseries mdseries itshape upshape tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge "
    "strut mathstrut nonumber notag"
)
IGNORED_WITH_ARGUMENT = _names("color phantom hphantom vphantom vspace label cline require")
SPACES = {
    **dict.fromkeys((" ", ";", ":", ">", "quad", "qquad", "space", "enspace", "enskip", "medspace", "thickspace"), " "),
    **dict.fromkeys((",", "thinspace"), "\u2009"),
    **dict.fromkeys(("\\", "newline"), "\n"),
    **dict.fromkeys(("bmod", "mod"), " mod "),
}
MATRIX_BRACKETS = {"pmatrix": "()", "bmatrix": "[]", "vmatrix": "||"}
TABLE_BRACES = {"cases": "{", "dcases": "{", "rcases": "}", "Bmatrix": "{}"}
"""They are drawn, but not read."""
ENVIRONMENTS = _names(
    "array tabular matrix pmatrix bmatrix Bmatrix smallmatrix cases dcases rcases align aligned gather gathered "
    "vmatrix split multline equation eqnarray math displaymath lines"
)
_WITH_THEIR_OWN_FORM = _names("sqrt operatorname begin end over not placeholder enclose cancelto hspace char overset")
_KNOWN = _WITH_THEIR_OWN_FORM.union(
    OPERATORS, LETTERS, FUNCTIONS, FRACTIONS, BINOMIALS, TEXT, STYLES, STYLES_WITH_SETTING, BRACES, ACCENTS, STRIKES,
    TEXT_STRIKES, BRACKET_SIZES, IGNORED, IGNORED_WITH_ARGUMENT, SPACES,
)  # fmt: skip


def is_known(name: str) -> bool:
    return name in _KNOWN or greek_letter(name) is not None


def greek_letter(name: str) -> str | None:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().removeprefix('VAR').replace('MBDA', 'MDA')}")
    return None
