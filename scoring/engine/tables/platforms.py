"""The layouts of wide tables, which have one row for each student. Each is data for `wide_columns` and `wide`.

Patterns must match a whole name, in any case. Their groups give the column's `item`, `prompt` and `maximum`.
"""

from dataclasses import dataclass
from enum import StrEnum

from scoring.engine.tables.names import NUMBERED


class Part(StrEnum):
    """What a column, or a row that is no student's, holds."""

    ANSWER = "response"
    SCORE = "score"
    SECOND_SCORE = "score2"
    MAXIMUM = "maximum"
    PROMPT = "question_text"
    MODEL_ANSWER = "right_answer"
    FEEDBACK = "comment"
    STUDENT = "student"
    ATTEMPT = "attempt"
    LANGUAGE = "language"
    KEPT = "kept"
    """It describes the student, and is an attribute of each of their responses."""
    LEFT_OUT = "left out"


@dataclass(frozen=True)
class Platform:
    """How one system lays out its export."""

    name: str
    signs: tuple[str, ...]
    """Each must match some column's name."""
    columns: tuple[tuple[Part, str], ...]
    """The first that matches decides. Usual names, such as Email and Total, need not be listed."""
    rest: Part
    """What any other column holds."""
    rows: tuple[tuple[Part, str], ...] = ()
    """Rows right below the header that are no student's, by their first cell."""
    no_answer: str = ""
    is_name_prompt: bool = False
    """Whether an answer's column is named by its question's text."""
    is_form: bool = False
    """Whether its signs are only an id or a time, which a long table may have too."""
    is_score_next: bool = False
    """Whether each answer is followed by its score, whatever that column is called."""


_NUMBER = r"\d+(?:[.,]\d+)?"
_MAXIMUM = rf"(?P<maximum>{_NUMBER})"
_SCORE = r"(?:scores?|marks?|points?|pts|grade|note|punkte|punktzahl|bewertung|puntuaci[oó]n|puntos|puntaje|nota)"
_ANSWER = r"(?:response|answer|r[eé]ponse|antwort|respuesta)"
_FEEDBACK = r"(?:feedback|comments?|commentaires?|kommentar|comentarios?)"
_RIGHT = (
    r"(?:(?:right|correct|model) answers?|answer key|réponse correcte|bonne réponse|corrigé|richtige antwort"
    r"|(?:muster)?lösung|respuesta correcta|solución)"
)
_OUT_OF = rf"(?: ?[(\[]? ?(?:/|out of|max\.?|sur|von|sobre) ?{_MAXIMUM}[)\]]?)?"
_GAP = r"[ _.:–-]{0,3}"
_MOODLE_TOTAL = rf"(?:grade|note|bewertung|calificación)/{_NUMBER}"
_MOODLE_STATE = r"status|state|état|statut|estado"
_MOODLE_QUESTION = rf"[QFP]\. ?(?P<item>\d+) ?/{_MAXIMUM}"
_CANVAS_STUDENT = (
    (Part.STUDENT, "id"),
    (Part.KEPT, r"sis[ _]?(?:user |login )?id|section ?names"),
)
_ADDED_BY_HAND = (
    (Part.SCORE, rf"{_SCORE}(?:\.\d+)?{_OUT_OF}"),
    (Part.SCORE, rf"(?P<item>{NUMBERED}){_GAP}(?:{_SCORE}|rater){_GAP}1"),
    (Part.SECOND_SCORE, rf"(?P<item>{NUMBERED}){_GAP}(?:{_SCORE}|rater){_GAP}2"),
    (Part.MAXIMUM, rf"(?P<item>{NUMBERED}){_GAP}(?:max|maximum|out of)(?:{_GAP}{_SCORE})?"),
    (Part.MODEL_ANSWER, rf"(?P<item>{NUMBERED}){_GAP}{_RIGHT}"),
    (Part.SCORE, rf"(?P<item>{NUMBERED}|\d+[a-z]?|.+[?.](?= )){_GAP}[(\[]?{_SCORE}[)\]]?{_OUT_OF}"),
    (Part.SCORE, rf"{_SCORE}{_GAP}(?:for )?(?P<item>{NUMBERED}|\d+[a-z]?){_OUT_OF}"),
    (Part.SCORE, rf"(?P<item>.+?) ?[(\[]{_SCORE}[)\]]"),
    (Part.FEEDBACK, rf"(?P<item>{NUMBERED}){_GAP}{_FEEDBACK}"),
    (Part.FEEDBACK, rf"{_FEEDBACK}{_GAP}(?P<item>{NUMBERED}|\d+[a-z]?)"),
)
"""Columns that teachers put beside the answers, in their own sheets and in those of forms."""

PLATFORMS = (
    Platform(
        "Moodle's responses",
        signs=(rf"{_ANSWER} \d+", f"{_MOODLE_TOTAL}|{_MOODLE_STATE}", "first name|prénom|vorname|nombre"),
        columns=(
            (Part.ANSWER, rf"{_ANSWER} (?P<item>\d+)"),
            (Part.PROMPT, r"(?:question|frage|pregunta) (?P<item>\d+)"),
            (Part.MODEL_ANSWER, rf"{_RIGHT} (?P<item>\d+)"),
            (Part.SCORE, _MOODLE_QUESTION),
        ),
        rest=Part.LEFT_OUT,
        no_answer="-",
    ),
    Platform(
        "Moodle's grades",
        signs=(_MOODLE_QUESTION,),
        columns=((Part.SCORE, _MOODLE_QUESTION),),
        rest=Part.LEFT_OUT,
    ),
    Platform(
        "Canvas's student analysis",
        signs=(r"\d+: .*", "section_id|n correct|sis_id"),
        columns=((Part.ANSWER, r"(?P<item>\d+):(?P<prompt>.*)"), (Part.SCORE, _MAXIMUM), *_CANVAS_STUDENT),
        rest=Part.LEFT_OUT,
        is_score_next=True,
    ),
    Platform(
        "Canvas's student analysis for New Quizzes",
        signs=("item ?id", "item ?type", "earned ?points", "overall ?score"),
        columns=(
            *_CANVAS_STUDENT,
            (Part.SCORE, "earned ?points"),
            (Part.LEFT_OUT, r"item ?(?:id|type)|status|section ?\w*ids|elapsed ?time|number ?of ?\w+|no ?response"),
        ),
        rest=Part.ANSWER,
        is_name_prompt=True,
    ),
    Platform(
        "Canvas's gradebook",
        signs=("student|lastname", "id", "section", r".+ \(\d\d+\)"),
        columns=((Part.SCORE, r"(?P<item>.+ \(\d+\))"), *_CANVAS_STUDENT),
        rest=Part.LEFT_OUT,
        rows=((Part.MAXIMUM, "points possible"), (Part.LEFT_OUT, "")),
    ),
    Platform(
        "Qualtrics",
        signs=("response ?id", "recorded ?date|distribution ?channel|recipient ?email"),
        columns=(
            (Part.STUDENT, "response ?id"),
            (
                Part.LEFT_OUT,
                r"status|ip ?address|progress|duration.*|finished|recorded ?date|location ?\w+|distribution ?channel"
                r"|response ?(?:type|set)|sc\d+|q_\w+|.*_(?:(?:first|last) click|page submit|click count|do(?:_\w+)?)",
            ),
        ),
        rest=Part.ANSWER,
        rows=((Part.LEFT_OUT, r"\{.ImportId.*"), (Part.PROMPT, r"(?!R_)\D+")),
    ),
    Platform(
        "TAO",
        signs=(r".+-RESPONSE(?:_\w+)?", r"test taker.*|delivery.*|.+-numAttempts"),
        columns=(
            (Part.STUDENT, "test taker id"),
            (Part.KEPT, "test taker"),
            (Part.ANSWER, "(?P<item>.+)-RESPONSE"),
            (Part.ANSWER, r"(?P<item>.+-RESPONSE_\w+)"),
            (Part.SCORE, "(?P<item>.+)-SCORE"),
            (Part.MAXIMUM, "(?P<item>.+)-MAXSCORE"),
        ),
        rest=Part.LEFT_OUT,
    ),
    Platform(
        "Microsoft Forms",
        signs=("id", "start time|heure de début|startzeit|hora de inicio"),
        columns=(
            (Part.SCORE, rf"{_SCORE} ?[-–:] (?P<item>.+)"),
            (Part.FEEDBACK, rf"{_FEEDBACK} ?[-–:] (?P<item>.+)"),
            (
                Part.LEFT_OUT,
                r"quiz ?-?feedback|prüfungsfeedback|(?:commentaires|comentarios) (?:du|sur le|del?) \w+"
                r"|last modified time|grade posted time|heure de la dernière modification"
                r"|zeitpunkt der letzten änderung|hora de la última modificación",
            ),
            *_ADDED_BY_HAND,
        ),
        rest=Part.ANSWER,
        is_form=True,
        is_name_prompt=True,
    ),
    Platform(
        "Google Forms",
        signs=("timestamp|horodateur|horodatage|zeitstempel|marca temporal",),
        columns=(
            (Part.FEEDBACK, rf"(?P<item>.+) \[{_FEEDBACK}\]"),
            *_ADDED_BY_HAND,
        ),
        rest=Part.ANSWER,
        is_form=True,
        is_name_prompt=True,
    ),
)

OWN_SHEET = Platform(
    "a sheet of your own",
    signs=(),
    columns=(
        (Part.STUDENT, "id"),
        (Part.LEFT_OUT, r"%|#|no\.?|nr\.?|n°|(?:total|gesamt)\b[^?]{0,12}"),
        *_ADDED_BY_HAND,
        (Part.SCORE, rf"{_SCORE} ?[-–:_] ?(?P<item>.+)"),
        (Part.SCORE, rf"(?P<item>[^\W_]+(?:[ _][^\W_]+)??)(?: [-–])?[ _]{_SCORE}{_OUT_OF}"),
        (Part.ANSWER, rf"(?P<item>{NUMBERED}){_GAP}(?:{_ANSWER}|text)"),
        (Part.ANSWER, rf"(?P<item>\w+(?: \w+)?)(?<!your)(?<!the)[ _]{_ANSWER}"),
        (Part.ANSWER, rf"{_ANSWER}{_GAP}(?P<item>{NUMBERED}|\d+[a-z]?)"),
        (Part.ANSWER, rf"(?P<item>{NUMBERED}) ?[(\[]{_MAXIMUM} ?{_SCORE}?[)\]]"),
        (Part.ANSWER, rf"(?P<item>{NUMBERED}|\d{{1,3}}[a-z]?){_OUT_OF}"),
        (Part.ANSWER, rf"(?P<item>{NUMBERED}|\d{{1,3}}[a-z]?) ?[.:)–-] (?P<prompt>.+)"),
    ),
    rest=Part.ANSWER,
    rows=(
        # "Max" alone is a student.
        (Part.MAXIMUM, rf"max(?:imum)?\.? {_SCORE}|maximum|out of|points possible|barème|höchstpunktzahl|máximo"),
        (Part.MODEL_ANSWER, _RIGHT),
        (Part.PROMPT, "questions?|prompt|énoncé|frage|aufgabe|pregunta|enunciado"),
    ),
    is_name_prompt=True,
)
"""It is tried last, and only where `wide_columns` finds several questions."""

SUMMARY_ROW = (
    r"(?:(?:overall|group|class) )?(?:average|mean)|(?:grand )?totals?:?|sum|moyenne(?: \w+){0,2}|summe|gesamt"
    r"|\w*durchschnitt|promedio(?: \w+){0,2}"
)
"""The first cell of a row of totals or averages, on any platform."""
NO_STUDENT = frozenset({"", "anonymous", "anonyme", "anonym", "anónimo"})
NO_SCORE = frozenset(
    {"-", "--", "–", "ex", "not yet graded", "requires grading", "nécessite évaluation", "bewertung notwendig"}
)
