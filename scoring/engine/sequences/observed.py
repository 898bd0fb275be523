"""Takes true responses from those that were seen, to be frozen into a rubric as references."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, Protocol, TypeVar

from scoring.engine.answer import Answer
from scoring.engine.flags import UnscorableError
from scoring.engine.points import Score
from scoring.engine.sequences.rubric import MOST_REFERENCES, MOST_SPANS, Reference, SequenceRubric
from scoring.engine.sequences.scorer import SequenceScorer
from scoring.engine.sequences.symbols import Symbols, packed
from scoring.engine.sequences.words.letter_case import cased_terms
from scoring.engine.sequences.words.wording import wording_of
from scoring.engine.spans import Span

Given = TypeVar("Given")
Done = TypeVar("Done")
MOST_SEEN = 2000
_FEWEST_WRONG = 2
"""People who gave a form no credit, for it to be a known wrong answer."""
_MOST_BYTES = 1_000_000
"""Half of what a rubric file may hold."""
_BYTES_BESIDE_TEXT, _BYTES_A_SPAN = 120, 60


class Map(Protocol):
    """`map`, or a function like it that shares the work among processes."""

    def __call__(self, work: Callable[[Given], Done], given: Sequence[Given], /) -> Iterable[Done]: ...


def once_each(work: Callable[[Given], Done], given: Iterable[Given], map_all: Map) -> dict[Given, Done]:
    """What the work makes of each distinct one."""
    distinct = list(dict.fromkeys(given))
    return dict(zip(distinct, map_all(work, distinct), strict=True))


class RubricWork:
    """Work that can be sent to another process, which then makes its own scorer."""

    def __init__(self, rubric: SequenceRubric) -> None:
        self.rubric = rubric

    def __getstate__(self) -> dict[str, SequenceRubric]:
        return {"rubric": self.rubric}

    @cached_property
    def scorer(self) -> SequenceScorer:
        return SequenceScorer(self.rubric)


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
    strict: Score | None
    human: Counter[Score] = field(default_factory=Counter)
    earlier: Counter[Score] = field(default_factory=Counter)
    """Credit only. The responses that an earlier rule failed are the ones to rescue, and say nothing against a form."""

    def reference(self, lowest: Score) -> Reference | None:
        if not (votes := self.human or self.earlier):
            return None
        [(score, count)] = votes.most_common(1)
        if score == lowest and (count < _FEWEST_WRONG or self.strict != lowest):
            return None
        if 2 * count <= votes.total() or (self.strict is not None and lowest < score <= self.strict):
            return None
        return self.example.model_copy(update={"score": score, "seen": count})


def with_seen(rubric: SequenceRubric, responses: Iterable[Observed], map_all: Map = map) -> SequenceRubric:
    """Each form takes the score that most people gave it, or else its earlier credit. The commonest go first.

    Where the responses have no such scores, the rubric keeps the references that it came with.
    """
    given = tuple(reference for reference in rubric.references if not reference.seen)
    forms = _forms(rubric.changed(references=given), responses, map_all)
    if not forms:
        return rubric
    found = filter(None, (form.reference(rubric.min_score) for form in forms))
    seen = sorted(found, key=lambda reference: -reference.seen)[:MOST_SEEN]
    sizes = accumulate(
        len(each.response.encode()) + _BYTES_BESIDE_TEXT + _BYTES_A_SPAN * len(each.spans) for each in seen
    )
    fitting = (each for each, size in zip(seen, sizes, strict=True) if size <= _MOST_BYTES)
    return rubric.changed(references=(*given, *fitting)[:MOST_REFERENCES])


def _forms(rubric: SequenceRubric, responses: Iterable[Observed], map_all: Map) -> list[_Form]:
    votes = [
        (each.answer._replace(earlier=rubric.min_score), human, each.answer.earlier)
        for each in latest_only(responses)
        if (human := each.human if rubric.use_human_scores else None) is not None or each.answer.earlier is not None
    ]
    found = once_each(_FormFinder(rubric), (answer for answer, _, _ in votes), map_all)
    forms: dict[Hashable, _Form] = {}
    for answer, human, earlier in votes:
        if not (own := found[answer]):
            continue
        if own.key not in forms:
            forms[own.key] = _Form(Reference(response=own.text, language=own.language, spans=own.spans), own.strict)
        if human is not None:
            forms[own.key].human[human] += 1
        if earlier is not None and earlier > rubric.min_score:
            forms[own.key].earlier[earlier] += 1
    return list(forms.values())


class _Found(NamedTuple):
    key: Hashable
    """Equal for the responses of one form."""
    text: str
    language: str
    spans: tuple[Span, ...]
    strict: Score | None


class _FormFinder(RubricWork):
    def __call__(self, answer: Answer) -> _Found | None:
        """None for a response that cannot be a reference."""
        strict_rule = self.scorer.strict_rule
        results = strict_rule.apply(answer, False)
        if isinstance(results, UnscorableError) or len(results) > 1 or len(results[0].spans) > MOST_SPANS:
            return None
        result, language = results[0], "" if self.rubric.symbols is Symbols.ACTIONS else answer.language
        if not (symbols := strict_rule.form(result.text).symbols):
            return None
        # To the nearest stretch, so that the same words at another place are another form.
        place = result.spans[0][0] // 20 if result.spans else None
        key = (language, packed(symbols), place, cased_terms(result.text, wording_of(language)).terms)
        return _Found(key, result.text, language, result.spans, result.strict)
