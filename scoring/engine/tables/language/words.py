"""The language of a table's column names, and of its prompts and answers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.vocabulary import fold
from scoring.engine.tables.names import plain_name
from scoring.engine.word_lists import is_word

# A word that two of these languages share, such as "note", "name" or "total", is left out. So are the names of our own
# columns, such as "response" and "score", which people use in every language.
_HEADER_WORDS = {
    "en": "answer answers pupil candidate learner marks grade class school teacher first last surname username address "
    "timestamp started submitted attempt task working",
    "fr": "réponse réponses élève élèves étudiant étudiante candidat nom prénom classe groupe école établissement "
    "enseignant exercice tâche énoncé consigne barème courriel horodateur horodatage heure tentative identifiant "
    "matricule commentaire commentaires titre corrigé",
    "de": "antwort antworten schüler schülerin schülerantwort schülername schülernummer matrikelnummer teilnehmer "
    "vorname nachname klasse gruppe kurs schule lehrer aufgabe aufgabentext aufgabenstellung frage fragetext punkte "
    "punktzahl gesamt gesamtpunktzahl bewertung zeitstempel startzeit versuch benutzername kommentar musterlösung "
    "lösung höchstpunktzahl",
    "es": "respuesta respuestas alumno alumna estudiante nombre apellido apellidos clase grupo curso escuela profesor "
    "pregunta ejercicio tarea enunciado puntuación puntos puntaje nota calificación correo temporal hora fecha "
    "intento usuario comentario comentarios",
}
_BY_HEADER_WORD = {plain_name(word): language for language, words in _HEADER_WORDS.items() for word in words.split()}
_ENGLISH_WORDS = "the and of is it to because that are you what how with they there then have which this not would"
_PLAINLY_ENGLISH = re.compile(rf"\b(?:{'|'.join(_ENGLISH_WORDS.split())})\b", re.IGNORECASE)
"""Most files are English, and these spare them the library, which takes over half a second to load."""
_COMPARED_LANGUAGES = "en fr de es it pt nl sv da no fi pl cs hu ro tr id vi ru uk el ar he hi th zh ja ko"
"""Among all that the library knows, a short French text may pass for Aragonese."""
_WORD = re.compile(r"[^\W\d_]+")
_MARKUP, _SHORT_NAMES = r"<[^<>]*>|\\[a-zA-Z]+", r"\b(?:sqrt|sin|cos|tan|log|ln|pi|[ckm][mgl])\b"
_NO_WORDS = re.compile(rf"{_MARKUP}|{_SHORT_NAMES}")
_NO_WORDS_OR_IDS = re.compile(rf"{_MARKUP}|\S*[@_]\S*|{_SHORT_NAMES}")
"""It is slow, and few texts have an id or an address."""
_LONGEST_NAME_IN_WORDS, _LONGEST_TEXT, _MOST_TEXTS = 4, 300, 300
_WORDS_IN_A_PHRASE, _WORDS_IN_A_SENTENCE = 3, 6
_SURE, _LIKELY = 0.9, 0.6
_LEAST_SHARE = 0.2
_SHORTEST_TELLING_WORD = 4


class TextLanguages(NamedTuple):
    """What some texts are written in."""

    sure: tuple[str, ...] = ()
    """The commonest first."""
    possible: str = ""
    """A language that they hint at, or one whose words MPT Studio does not read."""


def header_languages(header: Iterable[str]) -> list[str]:
    """The language of the usual words among these column names, or several if they are tied."""
    names = (name for name in map(_WORD.findall, header) if len(name) <= _LONGEST_NAME_IN_WORDS)
    words = {plain_name(word) for name in names for word in name}
    counts = Counter(_BY_HEADER_WORD[word] for word in words if word in _BY_HEADER_WORD)
    return [language for language in _HEADER_WORDS if 0 < counts[language] == max(counts.values(), default=0)]


def has_english_words(texts: Iterable[str]) -> bool:
    """Whether any of them has one of the commonest English words."""
    return any(map(_PLAINLY_ENGLISH.search, texts))


def text_languages(texts: Sequence[str]) -> TextLanguages:
    """Identifies prompts and answers by their words. Numbers, formulas and names say nothing."""
    sample = _sample_of(texts)
    english = [text for text in sample if _PLAINLY_ENGLISH.search(text)]
    others = [text for text in sample if not _PLAINLY_ENGLISH.search(text)]
    least = _LEAST_SHARE * _length(sample)
    phrases = [text for text in others if _length([text]) >= _WORDS_IN_A_PHRASE]
    lengths = Counter({DEFAULT_LANGUAGE: _length(english)})
    possible = ""
    if _length(phrases) > least:
        lengths += _lengths_by_language(phrases)
    if not lengths.total() and _length(others) >= _WORDS_IN_A_PHRASE:
        possible = _identified(" ".join(others), _SURE)
    common = [
        language for language, length in lengths.most_common() if language and length > _LEAST_SHARE * lengths.total()
    ]
    unread = next((language for language in common if language not in _HEADER_WORDS), "")
    return TextLanguages(tuple(language for language in common if language in _HEADER_WORDS), unread or possible)


def listed_language(texts: Sequence[str]) -> str:
    """The language whose word list has most of these texts, if one has. It is for answers such as "un demi", which
    are too short to identify otherwise. The lists take a while to load."""
    worded = [text.split() for text in _sample_of(texts)]
    telling = [words for words in worded if max(map(len, words)) >= _SHORTEST_TELLING_WORD]
    counts = {
        language: sum(all(is_word(fold(word), language) for word in words if len(word) > 1) for words in telling)
        for language in _HEADER_WORDS
    }
    best = [language for language, count in counts.items() if count == max(counts.values()) > len(telling) / 2]
    return best[0] if len(best) == 1 else ""


def _sample_of(texts: Sequence[str]) -> list[str]:
    """The words of some different texts, from the first to the last."""
    worded = list(dict.fromkeys(filter(None, map(_words_of, dict.fromkeys(texts)))))
    return worded[:: len(worded) // _MOST_TEXTS + 1]


def _words_of(text: str) -> str:
    """Empty for a name, such as "La Paz", which is the same in a test of any language."""
    no_words = _NO_WORDS_OR_IDS if "@" in text or "_" in text else _NO_WORDS
    words = _WORD.findall(no_words.sub(" ", text[:_LONGEST_TEXT]))
    is_worded = any(len(word) > 1 for word in words) and not all(word.istitle() for word in words)
    return " ".join(words) if is_worded else ""


def _length(texts: Iterable[str]) -> int:
    """In words."""
    return sum(len(word) > 1 for text in texts for word in text.split())


def _lengths_by_language(phrases: Sequence[str]) -> Counter[str]:
    """A sentence is identified alone, since a file may mix languages. Shorter texts are identified together."""
    lengths: Counter[str] = Counter()
    rest = []
    for text in phrases:
        if _length([text]) >= _WORDS_IN_A_SENTENCE and (language := _identified(text, _SURE)):
            lengths[language] += _length([text])
        else:
            rest.append(text)
    is_long = _length(rest) >= _WORDS_IN_A_SENTENCE
    if rest and (language := _identified(" ".join(rest), _LIKELY if is_long and lengths else _SURE)):
        lengths[language] += _length(rest)
    return lengths


@lru_cache(maxsize=2 * _MOST_TEXTS)  # A preview and its import read the same table several times.
def _identified(text: str, least_confidence: float) -> str:
    language, confidence = _identifier().classify(text)
    return str(language) if confidence >= least_confidence else ""


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_COMPARED_LANGUAGES.split())
    return identifier
