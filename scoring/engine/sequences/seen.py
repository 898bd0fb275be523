"""Takes true responses from those that were seen, to be frozen into a rubric as references."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from scoring.engine.flags import UnscorableError
from scoring.engine.sequences.findings import Answer
from scoring.engine.sequences.rubric import MOST_REFERENCES, Reference, SequenceRubric
from scoring.engine.sequences.scorer import SequenceScorer
from scoring.engine.sequences.symbols import Symbols

MOST_SEEN = 2000
_MOST_BYTES = 1_000_000
"""Half of what a rubric file may hold."""
_BYTES_BESIDE_TEXT, _BYTES_A_SPAN = 120, 60


class Observed(NamedTuple):
    """A response with what is known of it."""

    answer: Answer
    human: int | None = None
    student_id: str = ""
    attributes: Mapping[str, str] = {}
    key: str = ""
    response_id: int = 0


def latest_only(responses: Iterable[Observed]) -> list[Observed]:
    """Of each student, the last."""
    return list({each.student_id or at: each for at, each in enumerate(responses)}.values())


def with_seen(rubric: SequenceRubric, responses: Iterable[Observed]) -> SequenceRubric:
    """A form is true if most of its scores give one credit, and the rubric does not already. The commonest go first.

    Where the responses have no such scores, the rubric keeps the references that it came with.
    """
    given = tuple(reference for reference in rubric.references if not reference.seen)
    examiner = SequenceScorer(rubric.changed(references=given)).examiner
    votes: dict[Hashable, Counter[int]] = defaultdict(Counter)
    examples: dict[Hashable, Reference] = {}
    has_scores = False
    for each in latest_only(responses):
        answer = each.answer
        score = each.human if rubric.use_human_scores and each.human is not None else answer.earlier
        if score is None:
            continue
        has_scores = True
        findings = examiner.examine(answer._replace(earlier=rubric.min_score), False)
        if isinstance(findings, UnscorableError) or len(findings) > 1 or findings[0].is_blank:
            continue
        finding, language = findings[0], "" if rubric.symbols is Symbols.ACTIONS else answer.language
        symbols = examiner.form(finding.text).symbols
        # To the nearest stretch, so that the same words at another place are another form.
        key = (language, symbols, finding.spans[0][0] // 20 if finding.spans else None)
        if symbols and len(finding.spans) <= 200:
            has_already = finding.strict is not None and finding.strict >= score
            votes[key][rubric.min_score if has_already else score] += 1
            examples.setdefault(key, Reference(response=finding.text, language=language, spans=finding.spans))
    if not has_scores:
        return rubric
    seen, size = [], 0
    for form, own in sorted(votes.items(), key=lambda entry: -entry[1].total()):
        [(score, count)] = own.most_common(1)
        if score > rubric.min_score and 2 * count > own.total():
            example = examples[form]
            size += len(example.response.encode()) + _BYTES_BESIDE_TEXT + _BYTES_A_SPAN * len(example.spans)
            if size > _MOST_BYTES:
                break
            seen.append(example.model_copy(update={"score": score, "seen": count}))
    return rubric.changed(references=(*given, *seen[:MOST_SEEN])[:MOST_REFERENCES])
