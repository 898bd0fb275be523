"""The layouts of wide tables, which have one row for each student. Each is data for `columns` and `reshaping`.

Patterns must match a whole name, in any case. Their groups give the column's `item`, `prompt` and `maximum`, and
the `interaction` of an item that may have several.
"""

from dataclasses import dataclass
from enum import StrEnum

from scoring.engine.tables.names import NUMBERED


class ColumnContent(StrEnum):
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
    columns: tuple[tuple[ColumnContent, str], ...]
    """The first that matches decides. Usual names, such as Email and Total, need not be listed."""
    rest: ColumnContent
    """What any other column holds."""
    rows: tuple[tuple[ColumnContent, str], ...] = ()
    """Rows right below the header that are no student's, by their cell in `telling_column`."""
    telling_column: str = ""
    """It is the first that matches."""
    no_answer: str = ""
    unfinished: tuple[tuple[str, str], ...] = ()
    """The name of a column, and its cell in an attempt that was never handed in."""
    trials: tuple[tuple[str, str], ...] = ()
    """The name of a column, and its cell in a row that a preview, a test of the quiz or spam has left."""
    has_text_blocks: bool = False
    """Whether a text that asks nothing gets columns, as a question does."""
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
_MOODLE_UNFINISHED = (
    _MOODLE_STATE,
    "in progress|overdue|never submitted|en cours|en retard|jamais envoyée?|in bearbeitung|überfällig|nie abgegeben"
    "|en curso|atrasado|nunca presentó",
)
_MOODLE_QUESTION = rf"[QFP](?:\. ?| (?=.*[.,]\d\d$))(?P<item>\d+) ?/{_MAXIMUM}"
_CANVAS_STUDENT = (
    (ColumnContent.STUDENT, "id"),
    (ColumnContent.KEPT, r"sis[ _]?(?:user |login )?id|section ?names"),
)
_CANVAS_TEST_STUDENT = (
    "name|student",
    "test student|student, test|[ée]tudiant (?:de )?test|test, [ée]tudiant|test(?:student|teilnehmer)"
    "|estudiante de prueba|prueba, estudiante de",
)
_ADDED_BY_HAND = (
    (ColumnContent.SCORE, rf"{_SCORE}(?:\.\d+)?{_OUT_OF}"),
    (ColumnContent.SCORE, rf"(?P<item>{NUMBERED}){_GAP}(?:{_SCORE}|rater){_GAP}1"),
    (ColumnContent.SCORE, rf"(?P<item>{NUMBERED}){_GAP}total{_OUT_OF}"),
    (ColumnContent.SECOND_SCORE, rf"(?P<item>{NUMBERED}){_GAP}(?:{_SCORE}|rater){_GAP}2"),
    (ColumnContent.MAXIMUM, rf"(?P<item>{NUMBERED}){_GAP}(?:max|maximum|out of)(?:{_GAP}{_SCORE})?"),
    (ColumnContent.MODEL_ANSWER, rf"(?P<item>{NUMBERED}){_GAP}{_RIGHT}"),
    (ColumnContent.SCORE, rf"(?P<item>{NUMBERED}|\d+[a-z]?|.+[?.](?= )){_GAP}[(\[]?{_SCORE}[)\]]?{_OUT_OF}"),
    (ColumnContent.SCORE, rf"{_SCORE}{_GAP}(?:for )?(?P<item>{NUMBERED}|\d+[a-z]?){_OUT_OF}"),
    (ColumnContent.SCORE, rf"(?P<item>.+?) ?[(\[]{_SCORE}[)\]]"),
    (ColumnContent.FEEDBACK, rf"(?P<item>{NUMBERED}){_GAP}{_FEEDBACK}"),
    (ColumnContent.FEEDBACK, rf"{_FEEDBACK}{_GAP}(?P<item>{NUMBERED}|\d+[a-z]?)"),
)
"""Columns that teachers put beside the answers, in their own sheets and in those of forms."""

PLATFORMS = (
    Platform(
        "Moodle's responses",
        signs=(rf"{_ANSWER} \d+", f"{_MOODLE_TOTAL}|{_MOODLE_STATE}", "first name|prénom|vorname|nombre"),
        columns=(
            (ColumnContent.ANSWER, rf"{_ANSWER} (?P<item>\d+)"),
            (ColumnContent.PROMPT, r"(?:question|frage|pregunta) (?P<item>\d+)"),
            (ColumnContent.MODEL_ANSWER, rf"{_RIGHT} (?P<item>\d+)"),
            (ColumnContent.SCORE, _MOODLE_QUESTION),
        ),
        rest=ColumnContent.LEFT_OUT,
        no_answer="-",
        unfinished=(_MOODLE_UNFINISHED,),
    ),
    Platform(
        "Moodle's grades",
        signs=(_MOODLE_QUESTION,),
        columns=((ColumnContent.SCORE, _MOODLE_QUESTION),),
        rest=ColumnContent.LEFT_OUT,
        no_answer="-",
        unfinished=(_MOODLE_UNFINISHED,),
    ),
    Platform(
        "Canvas's student analysis",
        signs=(r"\d+: .*", "section_id|n correct|sis_id"),
        columns=(
            (ColumnContent.ANSWER, r"(?P<item>\d+):(?P<prompt>.*)"),
            (ColumnContent.SCORE, _MAXIMUM),
            *_CANVAS_STUDENT,
        ),
        rest=ColumnContent.LEFT_OUT,
        trials=(_CANVAS_TEST_STUDENT,),
        has_text_blocks=True,
        is_score_next=True,
    ),
    Platform(
        "Canvas's student analysis for New Quizzes",
        signs=("item ?id", "item ?type", "earned ?points", "overall ?score"),
        columns=(
            *_CANVAS_STUDENT,
            (ColumnContent.SCORE, "earned ?points"),
            (
                ColumnContent.LEFT_OUT,
                r"item ?(?:id|type)|status|section ?\w*ids|elapsed ?time|number ?of ?\w+|no ?response",
            ),
        ),
        rest=ColumnContent.ANSWER,
        trials=(_CANVAS_TEST_STUDENT,),
        has_text_blocks=True,
        is_name_prompt=True,
    ),
    Platform(
        "Canvas's gradebook",
        signs=("student|lastname", "id", "section", r".+ \(\d\d+\)"),
        columns=((ColumnContent.SCORE, r"(?P<item>.+ \(\d+\))"), *_CANVAS_STUDENT),
        rest=ColumnContent.LEFT_OUT,
        rows=((ColumnContent.MAXIMUM, ""),),
        telling_column="id",
        trials=(_CANVAS_TEST_STUDENT,),
    ),
    Platform(
        "Qualtrics",
        signs=("response ?id", "recorded ?date|distribution ?channel|recipient ?email"),
        columns=(
            (ColumnContent.STUDENT, "response ?id"),
            (
                ColumnContent.LEFT_OUT,
                r"status|ip ?address|progress|duration.*|finished|recorded ?date|location ?\w+|distribution ?channel"
                r"|response ?(?:type|set)|sc\d+|q_\w+|.*_(?:(?:first|last) click|page submit|click count|do(?:_\w+)?)",
            ),
        ),
        rest=ColumnContent.ANSWER,
        rows=((ColumnContent.LEFT_OUT, r"\{.*"), (ColumnContent.PROMPT, r"(?!R_)\D+")),
        telling_column="response ?id",
        trials=(
            # As a number, the status is a sum, in which 1 is a preview, 2 a test and 8 spam.
            ("status|response ?type", r"[1289]|12|17|40|.*(?:preview|test|spam|aperçu|vorschau|vista previa).*"),
            ("distribution ?channel", "preview|test"),
        ),
    ),
    Platform(
        "TAO",
        # Programs that tidy column names put a point or a space in place of the hyphen.
        signs=(r".+-RESPONSE(?:_\w+)?|.+[. ]num ?Attempts", r"test[. ]taker.*|delivery.*|.+-numAttempts"),
        columns=(
            (ColumnContent.STUDENT, "test[. ]taker[. ]id"),
            (ColumnContent.KEPT, "test[. ]taker"),
            (ColumnContent.ANSWER, r"(?P<item>.+)[-. ](?P<interaction>RESPONSE(?:_\w+)?)"),
            (ColumnContent.MAXIMUM, "(?P<item>.+)[-. ]MAXSCORE"),
            (ColumnContent.SCORE, "(?P<item>.+)[-. ]SCORE"),
        ),
        rest=ColumnContent.LEFT_OUT,
    ),
    Platform(
        "Microsoft Forms",
        signs=("id", "start time|heure de début|startzeit|hora de inicio"),
        columns=(
            (ColumnContent.SCORE, rf"{_SCORE} ?[-–:] (?P<item>.+)"),
            (ColumnContent.FEEDBACK, rf"{_FEEDBACK} ?[-–:] (?P<item>.+)"),
            (
                ColumnContent.LEFT_OUT,
                r"quiz ?-?feedback|prüfungsfeedback|(?:commentaires|comentarios) (?:du|sur le|del?) \w+"
                r"|last modified time|grade posted time|(?:heure|hora) de (?:la )?(?:\w+ )?(?:modific|public)[\w ]+"
                r"|(?:uhrzeit|zeitpunkt) der (?:letzten änderung|\w*veröffentlichung)",
            ),
            *_ADDED_BY_HAND,
        ),
        rest=ColumnContent.ANSWER,
        is_form=True,
        is_name_prompt=True,
    ),
    Platform(
        "Google Forms",
        signs=("timestamp|horodateur|horodatage|zeitstempel|marca temporal",),
        columns=(
            (ColumnContent.FEEDBACK, rf"(?P<item>.+) \[{_FEEDBACK}\]"),
            *_ADDED_BY_HAND,
        ),
        rest=ColumnContent.ANSWER,
        is_form=True,
        is_name_prompt=True,
    ),
)

OWN_SHEET = Platform(
    "a sheet of your own",
    signs=(),
    columns=(
        (ColumnContent.STUDENT, "id"),
        (ColumnContent.LEFT_OUT, r"%|#|no\.?|nr\.?|n°|(?:total|gesamt)\b[^?]{0,12}"),
        *_ADDED_BY_HAND,
        (ColumnContent.SCORE, rf"{_SCORE} ?[-–:_] ?(?P<item>.+)"),
        (ColumnContent.SCORE, rf"(?P<item>[^\W_]+(?:[ _][^\W_]+)??)(?: [-–])?[ _]{_SCORE}{_OUT_OF}"),
        (ColumnContent.ANSWER, rf"(?P<item>{NUMBERED}){_GAP}(?:{_ANSWER}|text)"),
        (ColumnContent.ANSWER, rf"(?P<item>(?P<prompt>.+)) – {_ANSWER}"),
        (ColumnContent.SCORE, rf"(?P<item>.+) – {_SCORE}{_OUT_OF}"),
        (ColumnContent.ANSWER, rf"(?P<item>\w+(?: \w+)?)(?<!your)(?<!the)[ _]{_ANSWER}"),
        (ColumnContent.ANSWER, rf"{_ANSWER}(?:s|en)?{_GAP}(?P<item>{NUMBERED}|\d+[a-z]?)"),
        (ColumnContent.ANSWER, rf"(?P<item>{NUMBERED}) ?[(\[]{_MAXIMUM} ?{_SCORE}?[)\]]"),
        (ColumnContent.ANSWER, rf"(?P<item>{NUMBERED}|\d{{1,3}}[a-z]?){_OUT_OF}"),
        (ColumnContent.ANSWER, rf"(?P<item>{NUMBERED}|\d{{1,3}}[a-z]?) ?[.:)–-] (?P<prompt>.+)"),
    ),
    rest=ColumnContent.ANSWER,
    is_name_prompt=True,
)
"""It is tried last, and only where `columns` finds several questions."""

LABELLED_ROWS = (
    (
        ColumnContent.MAXIMUM,
        rf"max(?:imum|imale)?\.? (?:possible|{_SCORE})|maximum|out of|(?:total )?{_SCORE} (?:possible|available)"
        rf"|(?:possible|available|full) {_SCORE}|barème|höchstpunktzahl|(?:mögliche|erreichbare) {_SCORE}|máximo"
        rf"|{_SCORE} (?:maximale|máxim[ao])",
    ),
    (ColumnContent.MODEL_ANSWER, rf"{_RIGHT}|answers|solutions?|lösungen|soluciones|mark scheme|teacher(?:'s)? key"),
    (ColumnContent.PROMPT, "questions?|prompt|énoncé|frage|aufgabe|pregunta|enunciado"),
)
"""The labels of rows that a teacher adds to describe the questions, on any platform."""
LABELS_OR_NAMES = {"max": ColumnContent.MAXIMUM, "min": ColumnContent.LEFT_OUT, "key": ColumnContent.MODEL_ANSWER}
"""Labels that may also be a student's name."""
SUMMARY_ROW = (
    r"(?:(?:overall|group|class|question) )?"
    r"(?:average|avg\.?|mean|median|mode|highest|lowest|minimum|min(?= )|totals?)"
    rf"(?: {_SCORE})?|grand totals?|sum|summe|gesamt|\w*(?:durchschnitt|mittelwert)|ø|media"
    r"|(?:moyenne|médiane|promedio|media del?)(?: \w+){0,3}|% correct|(?:standard|std\.?) dev(?:iation|\.)?"
)
"""The label of a row of totals or averages, on any platform."""
HEADING_ROW = r"(?:class|group|period|section|year|set|classe|groupe|klasse|gruppe|kurs|clase|grupo):? (?:\d.{0,5}|\w)"
"""The only cell of a row that heads some of the students, such as "Class 7B"."""
NO_STUDENT = frozenset({"", "anonymous", "anonyme", "anonym", "anónimo"})
NO_SCORE = frozenset(
    {
        "-",
        "--",
        "–",
        "ex",
        "not yet graded",
        "requires grading",
        "pas encore noté",
        "nécessite évaluation",
        "bewertung notwendig",
        "requiere calificación",
    }
)
