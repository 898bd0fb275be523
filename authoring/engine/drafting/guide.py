"""What a scoring guide says plainly enough to draft from: its descriptors, and the answers that it quotes."""

import re
from typing import NamedTuple

from authoring.engine.drafting.vocabulary import vocabulary_of
from scoring.engine.points import Score, read_score
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.rules.denials import has_negation
from scoring.engine.text import shortened

_DESCRIPTOR = re.compile(r"(?:[^\W\d]+ )?(\d+(?:[.,]\d+)?) ?[^\W\d]* ?[:=–—-] +(\S.*)")
"""As in "2 points: …" and "Score 1 - …"."""
_QUOTED = re.compile(r'["“„«] ?([^"“”„«»\n]{1,200}?) ?["”“»]')
_STATEMENT = re.compile(r'(?:["“„«][^"“”„«»\n]*["”“»]|[^.;\n])+')
_LONGEST_DESCRIPTOR = 500


class GuideContents(NamedTuple):
    descriptors: dict[Score, str]
    accepted: list[str]
    rejected: list[str]


def read_guide(guide: str, language: str) -> GuideContents:
    """Only what stands in quotation marks is taken for an answer, since "accept any sensible reason" names none."""
    contents = GuideContents({}, [], [])
    for line in guide.splitlines():
        if (found := _DESCRIPTOR.match(line.strip())) and (score := read_score(found[1])) is not None:
            contents.descriptors.setdefault(score, shortened(found[2], _LONGEST_DESCRIPTOR))
    lexicon = lexicon_for(language)
    vocabulary = vocabulary_of(lexicon)
    for statement in _STATEMENT.findall(guide):
        is_rejected = None
        end = 0
        for quoted in _QUOTED.finditer(statement):
            before = lexicon.read(statement[end : quoted.start()])
            stems = {lexeme.term for lexeme in before}
            if stems & vocabulary.accepting:
                is_rejected = has_negation(before, lexicon)
            elif stems & vocabulary.rejecting or (is_rejected is not None and has_negation(before, lexicon)):
                is_rejected = True
            if is_rejected is not None:
                (contents.rejected if is_rejected else contents.accepted).append(quoted[1])
            end = quoted.end()
    return contents
