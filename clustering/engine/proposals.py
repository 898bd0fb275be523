"""Changes to a rubric that a finding may call for, and their effect in each language."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from clustering.engine.linking.texts import read
from scoring.engine.answer import Answer
from scoring.engine.any_rubric import AnyRubric, make_scorer
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.engine.reading.expressions import Op
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Evidence, Rubric
from scoring.engine.rule_kinds import MAX_RULE_LENGTH, MathRule, PhraseRule, Rule
from scoring.engine.rules.checks import is_usable
from scoring.engine.sequences.observed import Observed
from scoring.engine.sequences.rubric import Reference, SequenceRubric
from scoring.engine.sequences.stimulus import Mask, Stimulus, between, runs, stimulus_of
from scoring.engine.sequences.symbols import Symbols, is_space

_OPENING = ("Ps", "Pi")
"""The Unicode categories of opening brackets and quotation marks."""


class LanguageEffect(NamedTuple):
    language: str
    responses: int
    raised: int
    lowered: int
    mended: int
    """Its new score is the one that a person gave."""
    broken: int


def accepting(rubric: SequenceRubric, examples: Sequence[Answer], score: Score) -> SequenceRubric:
    is_any = rubric.symbols is Symbols.ACTIONS
    added = [
        Reference(response=each.text, score=score, language="" if is_any else each.language, spans=each.spans)
        for each in examples
    ]
    said = {(each.response, each.language, each.spans) for each in added}
    kept = (each for each in rubric.references if (each.response, each.language, each.spans) not in said)
    return rubric.changed(references=(*dict.fromkeys(added), *kept))


def widened(rubric: SequenceRubric, examples: Sequence[Answer]) -> SequenceRubric:
    """The maximum of each language takes in that language's highlights, with the punctuation around them."""
    languages = dict(rubric.languages)
    for example in examples:
        if (tag := rubric.settings_language(example.language)) and example.spans:
            in_language = languages[tag]
            passage = stimulus_of(in_language.stimulus)
            added = _with_punctuation(passage, passage.mask(example.spans))
            maximum = passage.spans(passage.mask(in_language.maximum or in_language.minimum) | added)
            languages[tag] = in_language.model_copy(update={"maximum": maximum})
    return rubric.changed(languages=languages)


def _with_punctuation(passage: Stimulus, mask: Mask) -> Mask:
    """Highlights that differ only in punctuation share a cluster, so its example may lack what the others have."""
    for first, last in runs(passage.all & ~passage.meaningful):
        closing, opening = _shared_out(passage, first, last)
        if first and mask >> (first - 1) & 1:
            mask |= closing
        if mask >> last & 1:
            mask |= opening
    return mask


def _shared_out(passage: Stimulus, first: int, last: int) -> tuple[Mask, Mask]:
    """Of what lies between two words, the part that belongs to the first and the part that belongs to the second."""
    if first == 0 or last == len(passage.graphemes):
        return between(first, last), between(first, last)
    if spaces := [at for at in range(first, last) if is_space(passage.graphemes[at])]:
        return between(first, spaces[-1]), between(spaces[-1] + 1, last)
    brackets = (at for at in range(first, last) if unicodedata.category(passage.graphemes[at][0]) in _OPENING)
    border = next(brackets, last)
    return between(first, border), between(border, last)


def with_evidence(rubric: Rubric, examples: Sequence[Answer], traits: Sequence[str]) -> Rubric:
    """Those traits are earned by the first example's math or, if it is prose, by the words of any."""
    first = read(examples[0].text, examples[0].language)
    groups: list[list[Rule]]
    if first and first.is_math:
        nodes = (each.node for _, each in Reading(examples[0].text, examples[0].language).statements())
        groups = [
            [MathRule(math=text)] for text in dict.fromkeys(to_text(node) for node in nodes if node.op != Op.VARIABLE)
        ]
    else:
        texts = (own.text.strip() for each in examples if (own := read(each.text, each.language)))
        groups = [[PhraseRule(phrase=text) for text in dict.fromkeys(texts) if len(text) <= MAX_RULE_LENGTH]]
    usable = tuple(filter(None, (tuple(filter(is_usable, group)) for group in groups)))
    if not usable:
        raise InputError("No rule can be made of this answer. Send it to the raters, or ask an author.")
    evidence = Evidence(name="Accepted from a finding", equations=usable)
    changed = (
        trait.model_copy(update={"positive_evidence": (*trait.positive_evidence, evidence)})
        if trait.name in traits
        else trait
        for trait in rubric.traits
    )
    return rubric.model_copy(update={"traits": tuple(changed)})


def effects(old: AnyRubric, new: AnyRubric, responses: Sequence[Observed]) -> list[LanguageEffect]:
    answers = list(dict.fromkeys(each.answer for each in responses))
    before, after = (dict(zip(answers, _scores(rubric, answers), strict=True)) for rubric in (old, new))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for each in responses:
        own, was, now = counts[each.answer.language], before[each.answer], after[each.answer]
        own["responses"] += 1
        if was != now:
            own["raised" if now is not None and (was is None or now > was) else "lowered"] += 1
            own.update(
                mended=each.human is not None and now == each.human, broken=each.human is not None and was == each.human
            )
    return [
        LanguageEffect(language, *(int(own[name]) for name in LanguageEffect._fields[1:]))
        for language, own in sorted(counts.items())
    ]


def _scores(rubric: AnyRubric, answers: list[Answer]) -> Iterable[Score | None]:
    return (result.score for result in make_scorer(rubric).score_answers(answers))
