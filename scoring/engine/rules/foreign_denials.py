"""Finds a negation in another language than the response's own, as when a student answers a Spanish test in English."""

from contextlib import suppress
from typing import Final

from scoring.engine.flags import UnscorableError
from scoring.engine.reading.reader import Reading

_NEGATIONS: Final = {
    "en": "not never cannot can't isn't isnt aren't wasn't don't dont doesn't doesnt didn't won't wouldn't without",
    "fr": "pas jamais aucun aucune",
    "de": "nicht niemals kein keine keinen ohne",
    "es": "nunca tampoco ningun ninguna",
}
"""The usual ones that belong to one language. Taking them from the vocabularies would mean loading all of those."""
_LANGUAGE_OF: Final = {word: code for code, words in _NEGATIONS.items() for word in words.split()}


def foreign_readings(reading: Reading) -> list[Reading]:
    """The response as it is read in each other language of which it has a negation."""
    codes = [_LANGUAGE_OF[lexeme.word] for lexeme in reading.lexemes if lexeme.word in _LANGUAGE_OF]
    readings = []
    for code in dict.fromkeys(codes) if codes else ():
        if code != reading.lexicon.tag.partition("-")[0]:
            with suppress(UnscorableError):
                readings.append(Reading(reading.plain.original, code))
    return readings
