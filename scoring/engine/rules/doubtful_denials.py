"""Finds what may be denied on another reading: in another language than the test's, or in brackets."""

import re
from contextlib import suppress
from typing import Final

from scoring.engine.flags import UnscorableError
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import Lexeme, LexemeKind
from scoring.engine.rules.denials import find_denials, has_negation
from scoring.engine.rules.glosses import Glosses

_NEGATIONS: Final = {
    "en": "not never cannot can't isn't isnt aren't wasn't don't dont doesn't doesnt didn't won't wouldn't without",
    "fr": "pas jamais aucun aucune",
    "de": "nicht niemals kein keine keinen ohne",
    "es": "nunca tampoco ningun ninguna",
}
"""The usual ones that belong to one language. Taking them from the vocabularies would mean loading all of those."""
_LANGUAGE_OF: Final = {word: code for code, words in _NEGATIONS.items() for word in words.split()}
_NO: Final = "no"
"""English and Spanish share it, and in Portuguese it is no negation. So its neighbours must show the language."""
_ENGLISH_BEFORE_NO: Final = frozenset({"is", "are", "was", "were", "has", "have", "had", "there's", "with"})
_SPANISH_AFTER_NO: Final = re.compile(
    "es|son|eran?|fue|fueron|sea|ser(?:a|ia)n?|estan?|hay|tienen?|pueden?|podrian?|deben?|dan?|valen?|salen?|"
    "equivalen?|quedan?|creo|pienso|se|l[aeo]s?|me"
)


def readings_that_deny_more(reading: Reading) -> list[Reading]:
    """If one of them earns less than the response, a person decides."""
    return _foreign_readings(reading) + _unbracketed_readings(reading)


def _unbracketed_readings(reading: Reading) -> list[Reading]:
    """A gloss restates what is denied in "there is no O2 (oxygen)", but not in "there is no gap (a closed path)"."""
    if LexemeKind.OPEN not in reading.kinds:
        return []
    denials = find_denials(reading)
    has_denial = bool(denials) or has_negation(reading.lexemes, reading.lexicon)
    if not (doubtful := Glosses(reading).in_doubt(denials) if has_denial else []):
        return []
    characters = list(reading.plain.text)
    for gloss in doubtful:
        start, end = reading.span(gloss.start, gloss.stop - 1)
        characters[start] = characters[end - 1] = " "
    with suppress(UnscorableError):
        return [Reading("".join(characters), reading.lexicon.tag)]
    return []


def _foreign_readings(reading: Reading) -> list[Reading]:
    """The response as it is read in each other language of which it has a negation."""
    lexemes = reading.lexemes
    codes = [_LANGUAGE_OF[lexeme.word] for lexeme in lexemes if lexeme.word in _LANGUAGE_OF]
    codes += [_language_of_no(lexemes, at) for at, lexeme in enumerate(lexemes) if lexeme.word == _NO]
    readings = []
    for code in dict.fromkeys(codes) if codes else ():
        if code and code != reading.lexicon.tag.partition("-")[0]:
            with suppress(UnscorableError):
                readings.append(Reading(reading.plain.original, code))
    return readings


def _language_of_no(lexemes: list[Lexeme], at: int) -> str:
    """Empty if its neighbours do not show it. The last lexeme is always a stop, so there is one on each side."""
    if _SPANISH_AFTER_NO.fullmatch(lexemes[at + 1].word):
        return "es"
    return "en" if lexemes[at - 1].word in _ENGLISH_BEFORE_NO else ""
