"""Finds the labels with which a student marks the parts of a response: "(a)", "a)", "a.", "Part A:", "1)" and the like.

Much else looks like a label: the a of f(a), the 2 of "it is 2.", and "my answer to (a)" in part b. So every candidate
is weighed by what stands around it, and only the surest ones for each part are kept.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from scoring.engine.parts.names import NAME, NUMBERINGS, NUMBERS, Numbering, numbering_of

_PART_WORDS = (
    "part|pt|section|question|answer|ans|q|#|parte|apartado|inciso|pregunta|respuesta|partie|réponse|"
    "teil|teilaufgabe|aufgabe|frage|antwort"
)
_ANSWER_WORDS = ("answer", "ans", "respuesta", "réponse", "antwort")
_LINKS = (
    "for|in|to|on|from|of|using|use|used|with|as|than|see|by|my|the|para|en|de|del|el|la|al|con|pour|dans|du|à|le|avec|"
    "für|bei|zu|zum|im|aus|von|mit|wie"
)
_COPULAS = "is|are|was|were|equals|got|get|es|son|est|sont|ist|sind"
_NAME = rf"(?P<name>{NAME})"
_STYLES = {
    "word": rf"(?<![^\W\d])(?P<word>{_PART_WORDS})(?:\.?[ \t]+|(?=[(\d]))\(?{_NAME}(?![\w'’]|[.,]\d|[/*^+])\)?",
    "brackets": rf"[(\[（] ?{_NAME} ?[)\]）]",
    "closed": rf"(?<![^\W\d]){_NAME}(?:[.°º]| (?=\)))?[)\]]",
    "stop": rf"(?<![^\W\d]){_NAME}(?: ?:|/(?= )|\.-|\.(?!\.)| [-–—](?= )|(?<!\d)[-–—](?= )|[-–—](?= [^\W\d]{{2}}))",
    "bare": rf"(?<![^\s,;]){_NAME}(?: ?=|-| (?:{_COPULAS})\b|(?=,?\s))",
}
_PATTERNS = {style: re.compile(pattern, re.IGNORECASE) for style, pattern in _STYLES.items()}
_SEPARATOR = re.compile(r"(?:\*\*|[ \t]*(?:[:=,]|\.(?!\d)|[-–—]+>|→|[–—](?= ))|(?<=\w) -(?= ))*")
_LINKED = re.compile(rf"(?:\b(?:{_LINKS})[ \t]+)+$", re.IGNORECASE)
_AFTER_COPULA = re.compile(rf"\b(?:{_COPULAS})$", re.IGNORECASE)
_QUESTION_NUMBER = re.compile(rf"\s*(?:(?:{_PART_WORDS}) ?)?(\d{{1,2}})[.):]? ?", re.IGNORECASE)
_ONLY_AND = re.compile(r"\s*(?:&|\+|and|y|et|und)\s*", re.IGNORECASE)
_SPELLED = (
    ("one", "two", "three", "four", "five", "six"),
    ("uno", "dos", "tres", "cuatro", "cinco", "seis"),
    ("un", "deux", "trois", "quatre", "cinq", "six"),
    ("eins", "zwei", "drei", "vier", "fünf", "sechs"),
)
_DIGITS = {word: str(number) for words in _SPELLED for number, word in enumerate(words, 1)}
_SPELLED_LABEL = re.compile(
    rf"\b(?:part|section|question|parte|apartado|pregunta|partie|teil|aufgabe|frage) ({'|'.join(_DIGITS)})\b(?!-\w)",
    re.IGNORECASE,
)
_THAT = ("that", "que", "dass")
_WORD_LETTERS = ("a", "e", "i")
_NEXT_WORD = re.compile(r",? +(?!(?:i|its?|we|you|the)\b)[^\W\d]", re.IGNORECASE)
_OPERATORS = tuple("+-−*/×÷=^<>")
_BULLETS = " \t-•*#"
_REACH = 60
_MOST_WORDS_IN_A_SHORT_ANSWER = 8


class Sureness(IntEnum):
    DOUBTFUL = 0
    """It stands within a sentence."""
    LIKELY = 1
    SURE = 2


class Label(NamedTuple):
    """Its place in the plain text. `name` is the rubric's, even if the student numbers the parts in another way."""

    name: str
    start: int
    end: int
    style: str = ""
    sureness: Sureness = Sureness.SURE


def find_labels(
    text: str, parts: Sequence[str], of_other_level: Sequence[Numbering] = (), *, may_repeat: bool = False
) -> list[Label]:
    """In the order of the text. Empty if the text has none, or if they do not say where each answer is.

    Where there are parts within parts, labels that count as those `of_other_level` do are not taken for these.
    """
    text = _with_digits(text)
    numbering = numbering_of(parts)
    count = max((numbering.index(part) for part in parts if part in numbering), default=0) + 1
    labels = _labels_in(text, numbering, count) or _bare_labels(text, numbering[:count])
    for other in NUMBERINGS:
        if not labels and other is not numbering and other not in of_other_level:
            labels = _renumbered(_labels_in(text, other, count), other, numbering[:count])
            labels = [] if len(labels) == 1 and text[: labels[0].start].strip() else labels
    names = {label.name for label in labels}
    is_mislabelled = len(names) < len(labels) and not (names.issuperset(parts) or may_repeat)  # As in "b) 7 b) 12".
    return (
        [] if not labels or is_mislabelled or _are_misleading(text, labels) else _without_question_number(text, labels)
    )


def _with_digits(text: str) -> str:
    """Writes "Part one" as "Part   1", so that all keeps its place. "The shaded part one third" has no label."""
    first = _SPELLED_LABEL.search(text)
    if not first:
        return text
    lead = _LINKED.sub("", text[: first.start()]).rstrip(_BULLETS)
    if lead[-1:].isalpha() and not text.startswith(":", first.end()):
        return text

    def with_digit(found: re.Match[str]) -> str:
        return found[0].removesuffix(found[1]) + _DIGITS.get(found[1].lower(), found[1]).rjust(len(found[1]))

    return _SPELLED_LABEL.sub(with_digit, text)


def _labels_in(text: str, numbering: Numbering, count: int) -> list[Label]:
    candidates = _without_names(text, _candidates(text, numbering))
    surest = {label.name: label.sureness for label in sorted(candidates, key=lambda label: label.sureness)}
    labels: list[Label] = []
    for label in candidates:
        place = numbering.index(label.name)
        before = numbering.index(labels[-1].name) if labels else -1
        is_in_range = place < count or place == before + 1
        is_candidate = is_in_range and label.sureness == surest[label.name]
        if is_candidate and (label.sureness > Sureness.DOUBTFUL or _continues(text, labels, label, place - before)):
            labels.append(label)
    is_lone_number = numbering is NUMBERS and [label.style for label in labels] == ["stop"]
    return [] if is_lone_number else labels


def _without_names(text: str, candidates: list[Label]) -> list[Label]:
    """Brackets after a word may name a thing, as in "the plastic (B)". A label there must follow one of its kind."""
    kept: list[Label] = []
    for label in candidates:
        follows_word = text[max(label.start - _REACH, 0) : label.start].rstrip(" \t")[-1:].isalpha()
        if label.style != "brackets" or not follows_word:
            kept.append(label)
        elif _is_like(text, label, kept[-1]) if kept else _may_be_first(text, label):
            kept.append(label._replace(sureness=min(label.sureness, Sureness.LIKELY)))
    return kept


def _may_be_first(text: str, label: Label) -> bool:
    """As in "the answer to (a) is", "I think that (a) it floats" and "I got (a) 7"."""
    is_led = label.sureness == Sureness.DOUBTFUL or text[: label.start].split()[-1].lower() in _THAT
    return is_led or text[label.end :].lstrip(" $€£-")[:1].isdigit()


def _is_like(text: str, label: Label, earlier: Label) -> bool:
    """Things are named with capitals, so a capital must follow another in brackets."""
    if f"({label.name.upper()})" not in text[label.start : label.end] or label.name.isdigit():
        return True
    return f"({earlier.name.upper()})" in text[earlier.start : earlier.end]


def _continues(text: str, labels: list[Label], label: Label, advance: int) -> bool:
    """Whether a label within a sentence begins a later part, and does not speak of an earlier one."""
    if label.style != "stop":
        return advance > 0 and all(earlier.name != label.name for earlier in labels)
    if advance != 1 or not labels or not text[label.end :].strip():
        return False
    # In a long answer, or after a small "a)", it is more likely the end of a sentence, as in "I chose plastic B."
    earlier = labels[-1]
    is_same_case = text[label.start : label.end].isupper() == text[earlier.start : earlier.end].isupper()
    return is_same_case and _is_short_answer(text[earlier.end : label.start])


def _is_short_answer(text: str) -> bool:
    return bool(text.strip()) and sum(word.isalpha() for word in text.split()) <= _MOST_WORDS_IN_A_SHORT_ANSWER


def _candidates(text: str, numbering: Numbering) -> list[Label]:
    """Where two styles overlap, the first in `_STYLES` has the place."""
    labels = []
    taken: set[int] = set()
    for style in ("word", "brackets", "closed", "stop"):
        for found in _PATTERNS[style].finditer(text):
            if found["name"].lower() in numbering and taken.isdisjoint(range(*found.span())):
                taken.update(range(*found.span()))
                sureness = _sureness(text, found, style)
                if sureness is not None:
                    labels.append(_label(text, found, style, sureness))
    return sorted(labels, key=lambda label: label.start)


def _label(text: str, found: re.Match[str], style: str, sureness: Sureness) -> Label:
    """With the "for" before it and the colon after it."""
    link = _LINKED.search(text, max(found.start() - _REACH, 0), found.start())
    separator = _SEPARATOR.match(text, found.end())
    end = separator.end() if separator else found.end()
    return Label(found["name"].lower(), link.start() if link else found.start(), end, style, sureness)


def _sureness(text: str, found: re.Match[str], style: str) -> Sureness | None:
    """None if it is no label."""
    line = text[max(found.start() - _REACH, 0) : found.start()].rpartition("\n")[2]
    is_number, after = found["name"].isdigit(), text[found.end() : found.end() + 2]
    link = _LINKED.search(line)
    lead = (line[: link.start()] if link else line).rstrip()
    opens_line = not lead.strip(_BULLETS) or (not is_number and bool(_QUESTION_NUMBER.fullmatch(lead)))
    opens_sentence = opens_line or (lead.endswith(tuple(".;!?")) and line != lead)
    if style == "word" and _is_plain_word(found, lead, opens_sentence):
        return None
    if style == "closed" and _has_open_bracket(line):
        return None
    goes_on = after[:1].isalpha() or (is_number and bool(after[:1].strip()))  # As in a.m., a:b and 1.5.
    if style == "stop" and ((goes_on and not (len(after) == 2 and after.isalpha())) or _AFTER_COPULA.search(lead)):
        return None
    if line[-1:].isalnum() and not opens_line:
        return Sureness.DOUBTFUL if line[-1].isdigit() and not is_number and style != "stop" else None
    if opens_line or (opens_sentence and link):
        return Sureness.LIKELY if style == "stop" or link else Sureness.SURE
    is_operand = lead.endswith(_OPERATORS)
    if (is_number and style != "word" and (is_operand or link)) or (style == "stop" and (is_operand or link)):
        return None
    if style == "stop":
        return Sureness.LIKELY if opens_sentence and not is_number else Sureness.DOUBTFUL
    return Sureness.DOUBTFUL if link or is_operand or _AFTER_COPULA.search(lead) else Sureness.SURE


def _has_open_bracket(line: str) -> bool:
    """The bracket of an earlier label, such as "a)", closes nothing."""
    depth = 0
    for sign in line:
        depth = max(depth + (sign in "([") - (sign in ")]"), 0)
    return depth > 0


def _is_plain_word(found: re.Match[str], lead: str, opens_sentence: bool) -> bool:
    """As in "answer 2", "the first part I did" and "the answer a bit later"."""
    if found["word"].lower() in _ANSWER_WORDS and (found["name"].isdigit() or found["name"].lower() == "i"):
        return not found.string.startswith(":", found.end())
    if found["word"].lower() in _ANSWER_WORDS and found["name"] == "a" and not opens_sentence:
        return found.string[found.end() : found.end() + 2].strip().isalpha()
    return found["name"].lower() == "i" and not (opens_sentence or found[0].endswith(")")) and lead[-1:].isalpha()


def _without_question_number(text: str, labels: list[Label]) -> list[Label]:
    """Takes each 3 of "3a) 7 3b) 12" into its label."""
    number = _QUESTION_NUMBER.fullmatch(text[: labels[0].start])
    if not number:
        return labels
    before = re.compile(rf"(?<!\S)(?:(?:{_PART_WORDS}) ?)?{number[1]}[.]? ?$", re.IGNORECASE)
    widened = [labels[0]._replace(start=0)]
    for earlier, label in pairwise(labels):
        again = before.search(text, earlier.end, label.start)
        is_label = again is not None and bool(text[earlier.end : again.start()].strip())
        widened.append(label._replace(start=again.start()) if again and is_label else label)
    is_repeated = all(new.start < old.start for new, old in zip(widened, labels, strict=True))
    is_answer = labels[0].name not in [numbering[0] for numbering in NUMBERINGS] and text[labels[0].start - 1] == " "
    return labels if is_answer else widened if is_repeated else [widened[0], *labels[1:]]


def _bare_labels(text: str, names: Sequence[str]) -> list[Label]:
    """As in "a 7 b 12" and "a=7, b=12". They must be all of the parts, once each, in order, and before any number."""
    labels: list[Label] = []
    for found in _PATTERNS["bare"].finditer(text):
        name, label = found["name"].lower(), _label(text, found, "bare", Sureness.LIKELY)
        is_word = name in _WORD_LETTERS and len(found[0]) == 1 and _NEXT_WORD.match(text, found.end())
        if name in (*"abcdefgh", *names) and not name.isdigit() and not is_word:
            labels.append(label)
    if len(names) < 2 or [label.name for label in labels] != list(names):
        return []
    ends = [*(label.start for label in labels[1:]), len(text)]
    answers = [text[label.end : end].strip() for label, end in zip(labels, ends, strict=True)]
    is_math = any(not answer or answer.endswith(_OPERATORS) or answer[0] in "+*/×÷^<>" for answer in answers)
    return [] if is_math or any(map(str.isdigit, text[: labels[0].start])) else labels


def _renumbered(labels: list[Label], written: Numbering, names: Sequence[str]) -> list[Label]:
    """Labels of another kind stand for the rubric's if they count from the first, and no further than its parts."""
    if len(labels) > len(names) or [label.name for label in labels] != list(written[: len(labels)]):
        return []
    return [label._replace(name=name) for label, name in zip(labels, names, strict=False)]


def _are_misleading(text: str, labels: list[Label]) -> bool:
    """As in "7 for (a) and 12 for (b)", where they follow their answers, and in "(a) and (b) are both 7"."""
    opening = text[: labels[0].start].strip()
    ends_in_label = not any(map(str.isalnum, text[labels[-1].end :]))
    is_first = labels[0].name in [numbering[0] for numbering in NUMBERINGS]
    may_follow = is_first or len(labels) > 1 or labels[0].sureness == Sureness.DOUBTFUL
    if opening and not opening.endswith(":") and ends_in_label and may_follow:
        return True
    return any(_ONLY_AND.fullmatch(text, label.end, after.start) for label, after in pairwise(labels))
