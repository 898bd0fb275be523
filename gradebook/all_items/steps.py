"""The steps that can be taken for many items at once. Each says first what it would do to an item."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from authoring.drafts.model_answers import check_draftable
from authoring.engine.learning.examples import FEWEST_EXAMPLES
from authoring.learning.runs import check_idle, check_learnable, learn_with_defaults, learned_rubric, open_as_draft
from clustering.models import ReviewPlan
from clustering.review.settings import change_plan
from gradebook.all_items.standing import count_examples, unpublished_draft
from scoring.engine.errors import InputError
from scoring.jobs.queue import start_job
from scoring.models import Item, Job, User
from scoring.projects.access import Ability

_CHECK_NAMES = {"error_level": "Error level", "second_share": "Decisions scored twice", "audit_share": "Random sample"}


class Change(NamedTuple):
    """What a step would do to one item."""

    sentence: str
    warnings: Sequence[str] = ()
    is_ticked: bool = True
    seen: Sequence[int] = ()
    """Identifies what the preview showed, so that nothing else is acted on."""
    details: Mapping[str, object] = {}


class BulkStep(ABC):
    """`settings` are the same for every item. Both methods raise `InputError` with the reason to leave an item out."""

    title: ClassVar[str]
    summary: ClassVar[str]
    button: ClassVar[str]
    outcome: ClassVar[str] = "started"
    ability: ClassVar[Ability] = Ability.AUTHOR

    def __init__(self, user: User, settings: Mapping[str, float]) -> None:
        self.user = user
        self.settings = settings

    @abstractmethod
    def preview(self, item: Item) -> Change:
        """Says what would change, and changes nothing."""

    @abstractmethod
    def take(self, item: Item, seen: Sequence[int]) -> None:
        """Makes the change, or starts the job that does."""


class DraftStep(BulkStep):
    title = "Draft from model answers"
    summary = "Each item gets a draft of a rubric. Nothing is published, and no earlier draft or score changes."
    button = "Make the drafts"

    def preview(self, item: Item) -> Change:
        check_draftable(item)
        if not (answers := [answer for listed in item.model_answers.values() for answer in listed]):
            raise InputError("It has no model answer.")
        earlier = "a rubric" if item.versions.exists() else "a draft" if unpublished_draft(item) else ""
        warnings = [f"It has {earlier} already. Tick it to make a new draft as well."] if earlier else []
        sentence = f"A draft out of {item.max_score}, from:"
        return Change(sentence, warnings, is_ticked=not earlier, details={"answers": answers})

    def take(self, item: Item, seen: Sequence[int]) -> None:
        self.preview(item)
        start_job(item=item, kind=Job.Kind.DRAFT, user=self.user)


class LearnStep(BulkStep):
    title = "Learn from human scores"
    summary = (
        "A run learns each item's rubric with the method “Best”, and fits its second opinion. Nothing is published."
    )
    button = "Start learning"

    def preview(self, item: Item) -> Change:
        check_learnable(item)
        check_idle(item)
        if (examples := count_examples(item)) < FEWEST_EXAMPLES:
            raise InputError(f"Learning needs {FEWEST_EXAMPLES} scored development responses, and it has {examples}.")
        return Change(f"A run on {examples:,} scored development responses.")

    def take(self, item: Item, seen: Sequence[int]) -> None:
        learn_with_defaults(item=item, user=self.user)


class LearnedDraftStep(BulkStep):
    title = "Draft from the latest runs"
    summary = "The rubric that each item's latest run learned becomes a draft. Nothing is published."
    outcome = "done"
    button = "Make the drafts"

    def preview(self, item: Item) -> Change:
        check_idle(item)
        run = item.jobs.filter(kind=Job.Kind.LEARN).first()
        if not run or not learned_rubric(run):
            raise InputError("It has no learned rubric.")
        if run.drafts.exists():
            raise InputError(f"Run {run.pk} has a draft already.")
        return Change(f"A draft of what run {run.pk} learned.", run.result.get("warnings", ()), seen=[run.pk])

    def take(self, item: Item, seen: Sequence[int]) -> None:
        if not (run := item.jobs.filter(kind=Job.Kind.LEARN, pk__in=seen).first()):
            raise InputError("It has no such run.")
        open_as_draft(job=run, user=self.user)


class ClusterStep(BulkStep):
    title = "Cluster again"
    summary = "Responses are put in clusters afresh. Clusters that people have scored, split or merged stay."
    button = "Cluster again"
    ability = Ability.MANAGE

    def preview(self, item: Item) -> Change:
        if not item.current_responses().exists():
            raise InputError("It has no responses.")
        return Change(f"Its clusters ({item.clusters.count():,} now) are made again, which may change inferred scores.")

    def take(self, item: Item, seen: Sequence[int]) -> None:
        self.preview(item)
        _change_plan(item, self.user, {}, regroup=True)


class ChecksStep(BulkStep):
    title = "Set the checks"
    summary = "A new error level changes which clusters wait for a rater, and starts the random sample again."
    button = "Set the checks"
    outcome = "done"
    ability = Ability.MANAGE

    def preview(self, item: Item) -> Change:
        plan = ReviewPlan.of(item)
        changes = [
            f"{_CHECK_NAMES[name]}: from {getattr(plan, name) * 100:g}% to {share * 100:g}%."
            for name, share in self.settings.items()
            if share != getattr(plan, name)
        ]
        if not changes:
            raise InputError("Its checks would not change.")
        return Change(" ".join(changes))

    def take(self, item: Item, seen: Sequence[int]) -> None:
        self.preview(item)
        _change_plan(item, self.user, self.settings, regroup=False)


def _change_plan(item: Item, user: User, changes: Mapping[str, float], *, regroup: bool) -> None:
    plan = ReviewPlan.of(item)
    shares = {name: changes.get(name, getattr(plan, name)) for name in _CHECK_NAMES}
    change_plan(item=item, user=user, tolerance=plan.tolerance, guidance=plan.guidance, regroup=regroup, **shares)


def take_step(step: BulkStep, chosen: Mapping[Item, Sequence[int]]) -> dict[Item, str]:
    """Takes the step for each item, with what its preview showed. Gives the reason for each that was left out."""
    left_out = {}
    for item, seen in chosen.items():
        try:
            step.take(item, seen)
        except InputError as error:
            left_out[item] = str(error)
    return left_out
