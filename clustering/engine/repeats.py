"""Finds a minimum piece whose words stand twice in one language's stimulus and once in another's."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from clustering.engine.findings import FindingData
from clustering.engine.kinds import FindingKind
from scoring.engine.sequences.locating import whole_occurrences
from scoring.engine.sequences.rubric import LanguageSettings, SequenceRubric
from scoring.engine.sequences.stimulus import Mask, Stimulus, stimulus_of
from scoring.engine.spans import Span
from scoring.engine.text import shortened

_LEAST_WEIGHT = 0.05
"""It is a fault of the text, even if nobody has been misled yet."""
Highlights = Counter[tuple[Span, ...]]


def repeated_pieces(
    rubric: SequenceRubric, highlights: Mapping[str, Highlights], name: Callable[[str], str] = str
) -> Iterator[FindingData]:
    """`highlights` are those of the responses, by the tag of their stimulus."""
    for number in range(1, 1 + max((len(own.minimum) for own in rubric.languages.values()), default=0)):
        language_settings = {tag: own for tag, own in rubric.languages.items() if number <= len(own.minimum)}
        others = {tag: other_places(own, number) for tag, own in language_settings.items()}
        once = ", ".join(name(tag) for tag, places in others.items() if not places)
        for tag, places in others.items():
            if not (once and places):
                continue
            passage, seen = stimulus_of(language_settings[tag].stimulus), highlights.get(tag, Counter())
            piece = passage.mask([language_settings[tag].minimum[number - 1]])
            sentence = (
                f"Piece {number}, “{shortened(passage.quote(piece), 140)}”, stands {len(places) + 1} times in the "
                f"stimulus in {name(tag)}, and once in {once}."
            )
            is_misled = misled_by(language_settings[tag], number)
            misled = sum(count for spans, count in seen.items() if is_misled(spans))
            if seen:
                sentence += f" {misled:,} of its {seen.total():,} highlights have those words at another place only."
            weight = _LEAST_WEIGHT + misled / max(seen.total(), 1)
            yield FindingData(FindingKind.REPEATED_PIECE, weight, sentence, group=tag, piece=number)


def other_places(in_language: LanguageSettings, number: int) -> list[Span]:
    """Where the words of that piece stand again."""
    passage = stimulus_of(in_language.stimulus)
    piece = passage.mask([in_language.minimum[number - 1]])
    masks = (mask for mask in whole_occurrences(passage.quote(piece), passage) if not mask & piece)
    return [span for mask in masks for span in passage.spans(mask)]


def misled_by(in_language: LanguageSettings, number: int) -> Callable[[Sequence[Span]], bool]:
    """Whether a highlight has the words of that piece at another place only."""
    passage, places = stimulus_of(in_language.stimulus), other_places(in_language, number)
    piece = passage.mask([in_language.minimum[number - 1]])
    return lambda spans: _is_misled(passage, spans, piece, places)


def _is_misled(passage: Stimulus, spans: Sequence[Span], piece: Mask, others: list[Span]) -> bool:
    highlight = passage.mask(spans)
    covered = [
        2 * passage.count(highlight & own) > passage.count(own)
        for own in (piece, *(passage.mask([each]) for each in others))
    ]
    return not covered[0] and any(covered[1:])
