"""Writes invented responses from templates, in many notations and with students' slips."""

import re
from random import Random

_CONTENT = {"*": "times", "/": "divide", "+": "plus", "-": "minus"}
_SIGNS = {"*": ("×", " x ", "*", "x"), "/": (" ÷ ", "/"), "+": ("+", " + "), "-": ("-", " - ")}
_LATEX = {"*": r"\times", "/": r"\div", "+": "+", "-": "-"}
_WORDS = {
    "en": {
        "*": ("times", "times by", "lots of"),
        "/": ("divided by",),
        "+": ("plus", "add"),
        "-": ("take away", "minus"),
        "=": ("is", "equals", "makes"),
    },
    "es": {"*": ("por",), "/": ("entre",), "+": ("más",), "-": ("menos",), "=": ("son", "es igual a")},
}
_CHOICE = re.compile(r"\{([^{}]*)\}")
_SUM = re.compile(r"\[(\S+) ([-+*/]) (\S+) = (\S+?)\]")
_LONG_WORD = re.compile(r"(?<![\\<\w/])[a-z]{6,}(?![\w>/{])")
_TYPO_RATE = 0.04


def choose(template: str, random: Random) -> str:
    """{a|b} is a choice."""
    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), template)
    return template


def write(template: str, language: str, random: Random) -> str:
    """Beside choices, [6 * 14 = 84] is a calculation in some notation."""
    text = choose(template, random)
    text = _LONG_WORD.sub(lambda word: _mistyped(word[0], random) if random.random() < _TYPO_RATE else word[0], text)
    notation = random.choices(("symbols", "words", "content", "presentation", "latex"), (9, 4, 3, 2, 2))[0]
    text = _SUM.sub(lambda parts: _calculation(parts, notation, language, random), " ".join(text.split()))
    return text[:1].upper() + text[1:] if random.random() < 0.5 else text


def _mistyped(word: str, random: Random) -> str:
    at = random.randrange(2, len(word) - 1)
    return random.choice((word[:at] + word[at + 1 :], word[:at] + word[at + 1] + word[at] + word[at + 2 :]))


def _calculation(parts: re.Match[str], notation: str, language: str, random: Random) -> str:
    left, sign, right, result = parts.groups()
    if notation == "words":
        words = _WORDS[language]
        return f"{left} {random.choice(words[sign])} {right} {random.choice(words['='])} {result}"
    if notation == "content":
        a, b, c = (
            _number(n, "<cn>{}</cn>", "<apply><divide/><cn>{}</cn><cn>{}</cn></apply>") for n in (left, right, result)
        )
        return f"<math><apply><eq/><apply><{_CONTENT[sign]}/>{a}{b}</apply>{c}</apply></math>"
    if notation == "presentation":
        a, b, c = (_number(n, "<mn>{}</mn>", "<mfrac><mn>{}</mn><mn>{}</mn></mfrac>") for n in (left, right, result))
        return f"<math>{a}<mo>{_SIGNS[sign][0].strip()}</mo>{b}<mo>=</mo>{c}</math>"
    if notation == "latex":
        a, b, c = (_number(n, "{}", r"\frac{{{}}}{{{}}}") for n in (left, right, result))
        return rf"\({a} {_LATEX[sign]} {b} = {c}\)"
    return f"{left}{random.choice(_SIGNS[sign])}{right}{random.choice(('=', ' = '))}{result}"


def _number(written: str, whole: str, fraction: str) -> str:
    return (fraction if "/" in written else whole).format(*written.split("/"))
