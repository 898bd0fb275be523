"""Takes true responses from those that were seen, to be frozen into a rubric as references."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from scoring.engine.answer import Answer
from scoring.engine.flags import UnscorableError
from scoring.engine.points import Score
from scoring.engine.sequences.rubric import MOST_REFERENCES, MOST_SPANS, Reference, SequenceRubric
from scoring.engine.sequences.scorer import SequenceScorer
from scoring.engine.sequences.symbols import Symbols
from scoring.engine.sequences.words.letter_case import cased_terms
from scoring.engine.sequences.words.wording import wording_of

MOST_SEEN = 2000
_FEWEST_WRONG = 2
"""People who gave a form no credit, for it to be a known wrong answer."""
_MOST_BYTES = 1_000_000
"""Half of what a rubric file may hold."""
_BYTES_BESIDE_TEXT, _BYTES_A_SPAN = 120, 60


class Observed(NamedTuple):
    """A response with what is known of it."""

    answer: Answer
    human: Score | None = None
    student_id: str = ""
    attributes: Mapping[str, str] = {}
    key: str = ""
    response_id: int = 0


def latest_only(responses: Iterable[Observed]) -> list[Observed]:
    """Of each student, the last."""
    return list({each.student_id or at: each for at, each in enumerate(responses)}.values())


@dataclass
class _Form:
    example: Reference
    human: Counter[Score] = field(default_factory=Counter)
    earlier: Counter[Score] = field(default_factory=Counter)
    """Credit only. The responses that an earlier rule failed are the ones to rescue, and say nothing against a form."""
    strict: Score | None = None

    def reference(self, lowest: Score) -> Reference | None:
        if not (votes := self.human or self.earlier):
            return None
        [(score, count)] = votes.most_common(1)
        if score == lowest and (count < _FEWEST_WRONG or self.strict != lowest):
            return None
        if 2 * count <= votes.total() or (self.strict is not None and lowest < score <= self.strict):
            return None
        return self.example.model_copy(update={"score": score, "seen": count})


def with_seen(rubric: SequenceRubric, responses: Iterable[Observed]) -> SequenceRubric:
    """Each form takes the score that most people gave it, or else its earlier credit. The commonest go first.

    Where the responses have no such scores, the rubric keeps the references that it came with.
    """
    given = tuple(reference for reference in rubric.references if not reference.seen)
    forms = _forms(rubric.changed(references=given), responses)
    if not forms:
        return rubric
    found = filter(None, (form.reference(rubric.min_score) for form in forms))
    seen = sorted(found, key=lambda reference: -reference.seen)[:MOST_SEEN]
    sizes = accumulate(
        len(each.response.encode()) + _BYTES_BESIDE_TEXT + _BYTES_A_SPAN * len(each.spans) for each in seen
    )
    fitting = (each for each, size in zip(seen, sizes, strict=True) if size <= _MOST_BYTES)
    return rubric.changed(references=(*given, *fitting)[:MOST_REFERENCES])


def _forms(rubric: SequenceRubric, responses: Iterable[Observed]) -> list[_Form]:
    strict_rule = SequenceScorer(rubric).strict_rule
    forms: dict[Hashable, _Form] = {}
    for each in latest_only(responses):
        answer, human = each.answer, each.human if rubric.use_human_scores else None
        if human is None and answer.earlier is None:
            continue
        strict_results = strict_rule.apply(answer._replace(earlier=rubric.min_score), False)
        if (
            isinstance(strict_results, UnscorableError)
            or len(strict_results) > 1
            or len(strict_results[0].spans) > MOST_SPANS
        ):
            continue
        strict_result, language = strict_results[0], "" if rubric.symbols is Symbols.ACTIONS else answer.language
        if symbols := strict_rule.form(strict_result.text).symbols:
            # To the nearest stretch, so that the same words at another place are another form.
            place = strict_result.spans[0][0] // 20 if strict_result.spans else None
            key = (language, symbols, place, cased_terms(strict_result.text, wording_of(language)).terms)
            example = Reference(response=strict_result.text, language=language, spans=strict_result.spans)
            form = forms.setdefault(key, _Form(example, strict=strict_result.strict))
            if human is not None:
                form.human[human] += 1
            if answer.earlier is not None and answer.earlier > rubric.min_score:
                form.earlier[answer.earlier] += 1
    return list(forms.values())
