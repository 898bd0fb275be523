"""Tells whether a student's word may be another way of saying a rubric's, and whether it surely is not."""

from enum import StrEnum

from rapidfuzz.distance import OSA, Postfix, Prefix

from authoring.engine.drafting.vocabulary import vocabulary_of
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.vocabulary import fold
from scoring.engine.word_lists import may_misspell

_SHORTEST_ROOT = 5
_SHORTEST_SHARED_BEGINNING = 7
_LONGEST_ENDING = 3
_LETTERS_FOR_A_SLIP = 3
_MOST_SLIPS = 3
_SHORTEST_SHARED_PART = 4


class Resemblance(StrEnum):
    """Why a wording is suggested. The surest comes first."""

    SPELLING = "It looks like a misspelling."
    FORM = "It is another form of the same word."
    SYNONYM = "It is in the list of synonyms."
    MEANING = "The sentence model finds it close in meaning."


def likeness_in_writing(term: str, wording: str, lexicon: Lexicon) -> Resemblance | None:
    """What can be told without the sentence model."""
    vocabulary = vocabulary_of(lexicon)
    if vocabulary.are_related(term, wording):
        return Resemblance.SYNONYM
    meant = fold(term)
    written = fold(wording)
    slips = min(len(meant) // _LETTERS_FOR_A_SLIP, _MOST_SLIPS)
    if written[0] == meant[0] and OSA.distance(written, meant) <= slips and may_misspell(written, meant, lexicon.tag):
        return Resemblance.SPELLING
    shared = Prefix.similarity(meant, written)
    is_derived = shared == min(len(meant), len(written)) >= _SHORTEST_ROOT
    is_close = is_derived or shared >= _SHORTEST_SHARED_BEGINNING
    is_form = is_close and max(len(meant), len(written)) - shared <= _LONGEST_ENDING
    shorter, longer = sorted((meant, written), key=len)
    roots = [root for root in (shorter, shorter[:-1]) if len(root) >= _SHORTEST_SHARED_PART and longer.startswith(root)]
    has_ending = any(longer.removeprefix(root) in vocabulary.endings for root in roots)
    return Resemblance.FORM if is_form or has_ending else None


def are_contrasting(term: str, wording: str, lexicon: Lexicon) -> bool:
    """Whether the lists set them apart, or one is the other with a negation in front."""
    vocabulary = vocabulary_of(lexicon)
    meaning = vocabulary.meaning(vocabulary.stems(term))
    stems = vocabulary.stems(wording)
    if stems in map(vocabulary.stems, meaning.contrasts):
        return True
    if vocabulary.meaning(stems).contrasts and stems not in map(vocabulary.stems, meaning.same):
        return True  # A word that has contrasts has a meaning of its own.
    return any(
        fold(one).startswith(prefix) and vocabulary.stems(fold(one).removeprefix(prefix)) == vocabulary.stems(other)
        for one, other in ((term, wording), (wording, term))
        for prefix in lexicon.vocabulary.negating_prefixes
    )


def look_paired(term: str, wording: str, lexicon: Lexicon) -> bool:
    """Whether two words share a part, as "hydrophilic" and "hydrophobic" do, and "ingest" and "digest".

    A sentence model finds such words close, and they are more often a pair of contrasts than synonyms.
    """
    one, other = ("".join(vocabulary_of(lexicon).stems(text)) for text in (term, wording))
    shared = max(Prefix.similarity(one, other), Postfix.similarity(one, other))
    return shared >= _SHORTEST_SHARED_PART
