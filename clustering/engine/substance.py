"""Whether two responses say the same, and whether a rating of one would mislead about the other.

A word of substance is any word but the few small ones of `small_words.toml`. Labels, numbers and signs are such words.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from clustering.engine.symbols import UniformForm
from scoring.engine.sequences.words.letter_case import other_case
from scoring.engine.sequences.words.wording import Wording, gaps, is_cut_from, respelt, wording_of

_FEW_WORDS = 2
"""Two responses that differ in no more words than this are a contrast, whatever the words are."""
_LONGEST_SLIP = 2
"""In code points, at any one place of a highlight."""
_LOOKALIKE = 0.4
"""The NDissimilarity up to which two words pass for each other in runs of letters: "exothermic", "endothermic"."""
_SHORTEST_LOOKALIKE = 6


class _Pair(NamedTuple):
    """The words of substance of two responses, spelt alike wherever they are the same word."""

    own: list[str]
    theirs: list[str]


def says_the_same(form: UniformForm, other: UniformForm) -> bool:
    """Whether they have the same words of substance in the same order, apart from misspellings."""
    if (verdict := _at_a_glance(form, other)) is not None:
        return verdict
    pair = _pair(form, other)
    return pair.own == pair.theirs


def _at_a_glance(form: UniformForm, other: UniformForm) -> bool | None:
    """Whether they say the same. None if only the slow comparison of their words can tell."""
    if form.variant != other.variant or _differs_beyond_words(form, other):
        return False
    if form.words == other.words or _differs_in_spaces(form, other) or _is_slip_of_highlight(form, other):
        return True
    return None


def corrected(form: UniformForm, other: UniformForm) -> UniformForm:
    """The form, with each misspelt word as the other spells it rightly."""
    wording = wording_of(form.language)

    def is_correction(written: str, meant: str) -> bool:
        return wording.is_slip_for(written, meant) and wording.is_real(meant) and not wording.is_real(written)

    return form._replace(words=tuple(respelt(form.words, other.words, is_correction)))


def is_contrast(form: UniformForm, rated: Sequence[UniformForm], *, has_rubric: bool = False) -> bool:
    """Whether it differs from the rated responses most like it by just what may turn a score.

    Runs of letters cannot weigh a word of substance, so with no rubric any such difference counts. A rubric can weigh
    other math and another wording, but seldom looks for what spoils an answer: a changed word, or added ones.
    """
    if not (form.words and rated):
        return False
    pairs = []
    for other in rated:
        if verdict := _at_a_glance(form, other):
            return False
        pairs.append(pair := _pair(form, other))
        if verdict is None and pair.own == pair.theirs:
            return False
    if not has_rubric or any(_differs_beyond_words(form, other) for other in rated):
        return True
    return any(_is_contrast(_Pair(*map(_without_math, pair))) for pair in pairs)


def _differs_beyond_words(form: UniformForm, other: UniformForm) -> bool:
    """In what their lists of words leave out: the case of a term, or the way in which the same math is put."""
    has_other_link = form.links != other.links and form.guard == other.guard
    return has_other_link or bool(other_case(form.cased, form.words, other.cased, other.words))


def _without_math(words: list[str]) -> list[str]:
    return [word for word in words if word[0].isalpha()]


def _is_contrast(pair: _Pair) -> bool:
    own, theirs = pair
    if own == theirs:
        return False
    if Levenshtein.distance(own, theirs, score_cutoff=_FEW_WORDS) <= _FEW_WORDS:
        return True
    added, lost = set(own) - set(theirs), set(theirs) - set(own)
    if added and not lost:
        return True
    has_other_label = any(map(str.isupper, added | lost))
    return has_other_label or _has_lookalike(added, lost) or _has_word_for_word(pair) or _has_exchange(pair)


def _has_lookalike(added: set[str], lost: set[str]) -> bool:
    long_added, long_lost = ([word for word in words if len(word) >= _SHORTEST_LOOKALIKE] for words in (added, lost))
    return any(Indel.normalized_distance(one, other) <= _LOOKALIKE for one in long_added for other in long_lost)


def _has_word_for_word(pair: _Pair) -> bool:
    """Whether one word stands in the place of another, in texts that are mostly the same."""
    is_alike = Indel.normalized_distance(*pair) <= 0.5
    return is_alike and any(len(gap.own) == len(gap.theirs) == 1 for gap in gaps(*pair))


def _has_exchange(pair: _Pair) -> bool:
    """Whether two words have changed places around a third, as the things compared do around "bigger"."""
    own_counts, their_counts = Counter(pair.own), Counter(pair.theirs)
    places = {word: at for at, word in enumerate(pair.theirs) if own_counts[word] == their_counts[word] == 1}
    highest = middle = -1
    for place in (places[word] for word in pair.own if word in places):
        if place < middle:
            return True
        if place < highest:
            middle = place
        highest = max(highest, place)
    return False


def _pair(form: UniformForm, other: UniformForm) -> _Pair:
    wording = wording_of(form.language)
    own, theirs = wording.spaced_like(form.words, other.words), wording.spaced_like(other.words, form.words)
    own = respelt(own, theirs, partial(_is_same_word, wording, bool(form.spans)))
    unshared = set(own) ^ set(theirs)
    small = set(filter(wording.is_misspelt_small_word, unshared))
    return _Pair(*([word for word in wording.of_substance(side) if word not in small] for side in (own, theirs)))


@lru_cache(maxsize=20_000)  # The same few words meet again and again.
def _is_same_word(wording: Wording, is_highlight: bool, first: str, second: str) -> bool:
    if is_highlight and (is_cut_from(first, second) or is_cut_from(second, first)):
        return True
    return wording.is_slip_for(first, second) or wording.is_slip_for(second, first)


def _differs_in_spaces(form: UniformForm, other: UniformForm) -> bool:
    """Or in case. A small word that only one of them has may be a prefix in the other, so it needs a closer look."""
    if form.symbols != other.symbols:
        return False
    unshared = set(map(str.lower, form.words)) ^ set(map(str.lower, other.words))
    return not any(map(wording_of(form.language).is_small, unshared))


def _is_slip_of_highlight(form: UniformForm, other: UniformForm) -> bool:
    """Whether each edge of one highlight is within a letter or two of the other's."""
    if not form.spans or len(form.spans) != len(other.spans):
        return False
    edges, other_edges = ([edge for span in spans for edge in span] for spans in (form.spans, other.spans))
    return all(abs(edge - own) <= _LONGEST_SLIP for edge, own in zip(edges, other_edges, strict=True))
