"""The job that scores an item's responses with its latest rubric version."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from django.db.models import QuerySet

from scoring.db.bulk import (
    SIZE,
    as_if_read,
    insert_new_rows,
    insert_rows,
    large_page_cache,
    new_ids,
    refresh_statistics,
)
from scoring.engine.answer import Answer
from scoring.engine.any_rubric import AnyResult, AnyScorer, make_scorer
from scoring.engine.scorer import ENGINE_VERSION
from scoring.jobs.chunks import score_in_chunks
from scoring.jobs.cores import map_on_cores
from scoring.jobs.queue import start_job
from scoring.jobs.runner import JobAttempt
from scoring.models import Job, MachineScore, Response, RubricVersion
from scoring.scores.answers import answers_by_id, answers_of
from scoring.scores.final import take_machine_scores
from scoring.scores.machine_values import MachineValues, StoredValues, ValuesScorer

_FIELDS = ("response", *MachineValues._fields)
_MOST_REMEMBERED = 4_000_000
"""Characters of answers and explanations."""
_UPKEEP = 150
"""What even a blank answer counts for among them."""


def scorer_of(version: RubricVersion) -> AnyScorer:
    """The version's scorer, which this process keeps between requests."""
    return _scorer(version, version.digest)


@lru_cache(maxsize=128)
def _scorer(version: RubricVersion, _digest: str) -> AnyScorer:
    return make_scorer(version.any_rubric)


def score_item(run: JobAttempt) -> None:
    """Scores pile up unseen and then take effect together, so a job that stops leaves no version half in use."""
    item = run.job.item
    version = item.versions.first()
    if not version:
        return
    run.result = {"version": version.number, "scored": 0}
    run.result["scored"] = score_in_chunks(run, version, StoringScorer)
    if version.pk != item.version_id or run.result["scored"] > SIZE:
        refresh_statistics(MachineScore)
    with large_page_cache(), run.committing():
        item.version = version
        item.save(update_fields=["version"])
        take_machine_scores(item)
        start_job(item=item, kind=Job.Kind.CLUSTER, user=run.job.created_by)


class StoringScorer:
    """Scores batches of responses, and stores their scores. Equal answers are common, and are scored only once."""

    def __init__(self, version: RubricVersion) -> None:
        self._version = version
        self._score = ValuesScorer(version.any_rubric)
        self._known: dict[Answer, StoredValues] = {}
        self._shared: dict[StoredValues, StoredValues] = {}
        """Many answers have the same explanation, which is then held once."""
        self._characters = 0

    def __call__(self, batches: Iterable[QuerySet[Response]], processes: int = 1) -> Iterator[None]:
        waiting: deque[tuple[dict[int, Answer], dict[Answer, StoredValues], list[Answer]]] = deque()

        def new_answers() -> Iterator[list[Answer]]:
            for batch in batches:
                answers = answers_by_id(batch, self._version.any_rubric, self._version.item.scale)
                known = {answer: self._known[answer] for answer in answers.values() if answer in self._known}
                new = [answer for answer in dict.fromkeys(answers.values()) if answer not in known]
                waiting.append((answers, known, new))
                yield new

        # A scorer that this process has used is not fit to be sent to others.
        score = self._score if processes == 1 else ValuesScorer(self._version.any_rubric)
        for scored in map_on_cores(score, new_answers(), processes, alone=0):
            answers, known, new = waiting.popleft()
            known.update(zip(new, map(self._remember, new, scored), strict=True))
            store_machine_scores(self._version, {pk: known[answer] for pk, answer in answers.items()})
            yield

    def _remember(self, answer: Answer, values: StoredValues) -> StoredValues:
        if self._characters > _MOST_REMEMBERED:
            self._known, self._shared, self._characters = {}, {}, 0
        shared = self._known[answer] = self._shared.setdefault(values, values)
        self._characters += _UPKEEP + len(answer.text) + sum(len(cell) for _, cell in answer.cells)
        if shared is values:
            self._characters += sum(len(value) for value in values if isinstance(value, str | bytes))
        return shared


def store_machine_scores(version: RubricVersion, scores: Mapping[int, StoredValues]) -> None:
    """By response id. A response that the version has scored already keeps that score."""
    rows = [(pk, *values) for pk, values in scores.items()]
    insert_new_rows(MachineScore, _FIELDS, rows, version_id=version.pk, engine_version=ENGINE_VERSION)


def first_machine_scores(version: RubricVersion, scores: Mapping[int, MachineValues]) -> dict[int, MachineScore]:
    """The same for responses that this transaction has made. It returns what it has stored."""
    rows, stored = [], {}
    for pk, (response_id, values) in zip(new_ids(MachineScore, len(scores)), scores.items(), strict=True):
        rows.append((pk, response_id, *values.as_stored()))
        stored[response_id] = as_if_read(MachineScore, pk, response_id, version.pk, ENGINE_VERSION, *values)
        MachineScore.version.field.set_cached_value(stored[response_id], version)
    insert_rows(MachineScore, ["id", *_FIELDS], rows, version_id=version.pk, engine_version=ENGINE_VERSION)
    return stored


def results_of(scorer: AnyScorer, responses: list[Response]) -> Iterator[AnyResult]:
    """Scores stored responses, in order."""
    return scorer.score_answers(answers_of(responses, scorer.rubric))
