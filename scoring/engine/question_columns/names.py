"""What a column's name says of it, and which columns a prompt names."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from unicodedata import normalize

from scoring.engine.filling.placeholders import placeholder_key
from scoring.engine.tables.names import is_numbered, role_of


class NameKind(Enum):
    QUESTION = auto()
    """It holds the text of the question, or its right answer."""
    VERSION = auto()
    """It says which version of the test a student had, perhaps with a letter."""
    GIVEN = auto()
    """It is named as the numbers of questions are: with a letter, or a word such as "price"."""
    UNKNOWN = auto()
    MEASURE = auto()
    """A time, a total, an age or a class. A question may have a number of that name too."""
    RECORD = auto()
    """An id, a score or the like."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_QUESTION_ROLES = _words("prompt model_answers")
_MEASURE_ROLES = _words("group total time")
_OPEN_ROLES = _words("min_score max_score step kind")
"""A question may well have a "min", a "max" or a "step"."""
_VERSIONS = _words("version variant variante booklet seed testheft cahier cuadernillo")
_GIVENS = _words(
    "price cost amount quantity count rate discount length width height radius diameter side base area volume mass "
    "distance speed angle numerator denominator coefficient slope param parameter operand factor prix preis precio "
    "cantidad quantite anzahl menge longueur lange longitud largeur breite ancho"
)
_LETTER = re.compile(r"(?:[a-z]|num|number|val|value|var)[ _]?\d?")
_RECORD_HEADS = _words(
    "id ids uid uuid guid score scores maxscore rater raters marker grader scorer coder annotator reviewer judge "
    "human machine predicted prediction trait correct incorrect correctness attempt attempts tries timestamp "
    "duration latency elapsed rt date datetime dob zip zipcode postcode phone ip code rank percentile stanine upn "
    "uln urn matric matrikel identifiant note punkte nota puntuacion bewertung dauer duree duracion versuch "
    "versuche tentative tentatives intento intentos datum fecha"
)
"""A name that starts or ends with one of these is that of a record."""
_RECORD_WORDS = _words(
    "student pupil candidate examinee learner user participant person subject respondent taker roll seat row index "
    "unnamed record entry serial admission registration reg enrolment enrollment exam test quiz item question task "
    "response answer submission session school district centre center campus teacher room country region gender sex "
    "ethnicity race ses mark marks grade grades points pts rating gpa theta ability confidence progress status "
    "finished location latitude longitude word words char chars character characters keystrokes clicks hints fold "
    "cluster link strength revision split batch wave cohort term semester order position page birth born "
    "eleve etudiant schuler alumno estudiante"
)
_MEASURE_WORDS = _words(
    "time times total totals sum age year years yr class classes group section set stream period form level percent "
    "percentage pct seconds second secs sec ms milliseconds minutes mins month day week zeit alter jahr jahrgang "
    "jahrgangsstufe klasse klassenstufe stufe gruppe sekunden minuten temps annee classe niveau groupe secondes "
    "tiempo edad ano curso clase grado grupo nivel segundos minutos"
)
_SMALL_WORDS = _words(
    "n no nr num number numero nummer of in on at per the de del d s min max taken spent used started start end "
    "submitted completed completion first last final overall raw scaled possible earned awarded current prior "
    "previous pre post count length len reading maths math as written"
)
"""They change nothing beside a known word, and say nothing alone."""
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_TERM = re.compile(r"[afp]_?\d+")
"""Such as a1 or p2, which may be a question's number, but also a term of a sequence or a price."""
_NAME = r"[^\W\d][\w -]*"
_PLACEHOLDERS = re.compile(
    rf"\[\[? *\$?({_NAME})\]"  # Ours, and those of Canvas, Blackboard and WeBWorK.
    rf"|(?:(?<![a-z])|(?<=\\var))\{{[{{@#]? *(?:params\.|e://Field/)?({_NAME})[@#}}]"  # Moodle, STACK and others.
    rf"|`({_NAME})`"
    r"|\$([^\W\d]\w+)"
)


def kind_of_name(name: str) -> NameKind:
    """Say what a column of this name usually holds."""
    role = role_of(name)
    words = [word.lower() for word in _WORD.findall(normalize("NFKD", name).encode("ascii", "ignore").decode())]
    telling = set(words) - _SMALL_WORDS
    if role in _QUESTION_ROLES:
        return NameKind.QUESTION
    if telling & _VERSIONS and telling <= _VERSIONS | _RECORD_WORDS | _RECORD_HEADS:
        return NameKind.VERSION
    if role in _MEASURE_ROLES:
        return NameKind.MEASURE
    if (role and role not in _OPEN_ROLES) or (is_numbered(name) and not _TERM.fullmatch(name.lower())):
        return NameKind.RECORD
    if _RECORD_HEADS.intersection(words[:1] + words[-1:]) or (telling and telling <= _RECORD_WORDS):
        return NameKind.RECORD
    if telling and telling <= _RECORD_WORDS | _MEASURE_WORDS:
        return NameKind.MEASURE
    return NameKind.GIVEN if _GIVENS.intersection(words) or _LETTER.fullmatch(name.lower()) else NameKind.UNKNOWN


def named_in_prompts(prompts: Iterable[str]) -> set[str]:
    """Give the key of each name that stands in a prompt as some platform writes a placeholder."""
    found = (groups for prompt in prompts for groups in _PLACEHOLDERS.findall(prompt))
    return {placeholder_key("".join(groups)) for groups in found}
