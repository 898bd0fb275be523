"""What a comparison was asked to do, and starting it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from pydantic import BaseModel

from authoring.engine.comparison.splits import METHODS, stratified_split
from authoring.engine.learning.examples import Example, check_scores
from scoring.engine.errors import InputError
from scoring.jobs.queue import start_job
from scoring.models import Item, Job, Response, RubricVersion, User
from scoring.reports.fair_sample import fairest_sample
from scoring.reports.human_scores import individual_scores
from scoring.scores.question_columns import require_same_question

IN_USE = "in-use"
DEFAULT_SPLITS = 30
MOST_SPLITS = 100
MOST_APPROACHES = 7
_VERSION = "version-"
_FEWEST_TESTED = 10


class ComparedItem(BaseModel):
    item: int
    versions: dict[str, int]
    """The number of the version behind each contender that is one."""


class ComparisonPlan(BaseModel):
    """One job takes all the items in turn, so that a long comparison leaves the other workers free."""

    entries: list[ComparedItem]
    contenders: list[str]
    splits: int
    """Of the development responses. With 0, the test is on the held-out ones."""
    skipped: list[str] = []

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls.model_validate(job.settings)

    @property
    def labels(self) -> list[str]:
        return [approach_label(name) for name in self.contenders]


class Rated(NamedTuple):
    id: int
    example: Example


def version_approach(number: int) -> str:
    return f"{_VERSION}{number}"


def approach_label(name: str) -> str:
    return METHODS.get(name) or ("Rubric in use" if name == IN_USE else f"Version {name.removeprefix(_VERSION)}")


def rated_responses(item: Item, partition: str) -> list[Rated]:
    """Held-out ones are those of the item's report. Any development one may teach, and so all are taken."""
    is_held_out = partition == Response.Partition.HELD_OUT
    known = fairest_sample(item, partition).individual_scores if is_held_out else individual_scores(item, partition)
    rows = item.current_responses().filter(partition=partition).order_by("pk").values_list("pk", "text", "language")
    return [
        Rated(pk, Example(text, score, language))
        for pk, text, language in rows
        if pk in known and (score := known[pk].score) is not None
    ]


def start_comparison(
    *, items: Sequence[Item], contenders: Sequence[str], user: User, splits: int = DEFAULT_SPLITS, seed: int = 0
) -> Job:
    """An item that cannot take every contender is left out, so that all means are over the same items."""
    if not 2 <= len(set(contenders)) == len(contenders) <= MOST_APPROACHES:
        raise InputError(f"Choose from 2 to {MOST_APPROACHES} different things to compare.")
    if not 0 <= splits <= MOST_SPLITS:
        raise InputError(f"There can be at most {MOST_SPLITS} splits.")
    if len({item.project_id for item in items}) != 1:
        raise InputError("Choose some items of one project.")
    plan = ComparisonPlan(entries=[], contenders=list(contenders), splits=splits)
    for item in items:
        try:
            versions = {name: _version(item, name).number for name in contenders if name not in METHODS}
            _check_data(item, learns=len(versions) < len(contenders), splits=splits)
            plan.entries.append(ComparedItem(item=item.pk, versions=versions))
        except InputError as error:
            plan.skipped.append(f"{item}: {error}")
    if not plan.entries:
        raise InputError(*plan.skipped)
    first = next(item for item in items if item.pk == plan.entries[0].item)
    return start_job(item=first, kind=Job.Kind.COMPARISON, user=user, settings=plan.model_dump(), seed=seed)


def _version(item: Item, name: str) -> RubricVersion:
    known = {version_approach(each.number): each for each in item.versions.defer("content")} | {IN_USE: item.version}
    if version := known.get(name):
        return version
    raise InputError(f"It has no {approach_label(name).lower()}.")


def _check_data(item: Item, *, learns: bool, splits: int) -> None:
    if learns and not item.is_math:
        raise InputError("Rubrics and forests are learned for math-plus-text items only.")
    if learns:
        require_same_question(item, "A comparison would learn from the text alone.")
    training = [each.example.score for each in rated_responses(item, Response.Partition.DEVELOPMENT)]
    if splits:
        places, tested_places = stratified_split(training, 0, 0)
        training, tested = [training[at] for at in places], len(tested_places)
    else:
        tested = len(rated_responses(item, Response.Partition.HELD_OUT))
    if tested < _FEWEST_TESTED:
        raise InputError(f"A test needs {_FEWEST_TESTED} responses that people scored, and it would have {tested}.")
    if learns:
        check_scores(training)
