"""Learning: starting runs, and taking what they found."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from pydantic import ValidationError

from authoring.drafts.drafts import create_draft, save_draft, unedited_drafts
from authoring.editor.math_trial import try_math_rubric
from authoring.engine.learning.columns import TraitColumn, adding_up, match_columns, possible_columns
from authoring.engine.learning.examples import FEWEST_EXAMPLES, Example, check_grid_size
from authoring.engine.learning.plan import check_candidates, make_plan
from authoring.engine.learning.settings import PRESETS, Settings
from authoring.engine.paths import dotted
from authoring.learning.request import LearningRequest, StartingDraft, digest_of, labelled_development
from authoring.models import Draft
from scoring.engine.errors import InputError
from scoring.engine.rubric import Path, Rubric
from scoring.engine.rubric_files import parse_rubric
from scoring.jobs.queue import start_job
from scoring.jobs.runner import JobAttempt
from scoring.models import Item, Job, User

MOST_STEPS = 5000
"""Each is a point of the chart, and is stored with the run."""


class LiveOpinion(NamedTuple):
    """Where an item's second opinion came from."""

    job: Job
    """The last run to fit it."""
    examples: int
    is_outdated: bool


def live_opinion(item: Item, examples: Sequence[Example]) -> LiveOpinion | None:
    """`examples` are the item's as they stand now."""
    fitted = item.jobs.filter(kind=Job.Kind.LEARN, result__has_second_opinion=True)
    if not (job := fitted.order_by("-finished_at", "-pk").first()):
        return None
    result, digest = job.result, digest_of(examples)
    # Older runs kept only the count.
    is_outdated = result["examples"] != len(examples) or result.get("examples_digest", digest) != digest
    return LiveOpinion(job, result.get("readable", result["examples"]), is_outdated)


def training_examples(item: Item) -> list[Example]:
    return labelled_development(item)[0]


def trait_columns(item: Item) -> tuple[list[TraitColumn], list[TraitColumn]]:
    """The columns that could score a trait, and those of them that add up to the score."""
    examples, attributes = labelled_development(item)
    possible = possible_columns(attributes)
    return possible, adding_up(possible, [example.score - item.min_score for example in examples])


def columns_for_draft(draft: Draft, columns: Sequence[TraitColumn]) -> dict[str, int | None]:
    """As `match_columns` gives them, for the columns that add up to the item's score."""
    if not columns:
        return {}
    trial, traits = try_math_rubric(draft.item, draft.rubric), draft.rubric.traits
    rows = {(each.text, each.language): row for row, each in enumerate(trial.development.responses)}
    places = [rows.get((each.response, each.language)) for each in training_examples(draft.item)]
    if len(places) != len(columns[0].scores):  # Someone has scored a response meanwhile.
        return {}
    masks = [trial.outcome.found(("traits", number)).tolist() for number in range(len(traits))]
    return match_columns(columns, traits, [[None if row is None else own[row] for row in places] for own in masks])


def check_learnable(item: Item) -> None:
    if not item.is_math:
        raise InputError("Rubrics are learned for math-plus-text items only. Write this item's on its Rubric tab.")


def start_learning(
    *,
    item: Item,
    user: User,
    preset: str,
    seed: int,
    changes: Mapping[str, Any] | None = None,
    grid: bool = False,
    draft: Draft | None = None,
    locks: Collection[Path] = (),
    columns: Mapping[str, str] | None = None,
) -> Job:
    """`changes` are to the preset's settings. `columns` names, for each trait column, the trait that learns from it."""
    check_learnable(item)
    if locks and not draft:
        raise InputError("Locks need a draft to start from.")
    order = LearningRequest(
        preset=preset, learner=_settings(preset, changes or {}), grid=grid, columns=dict(columns or {})
    )
    if draft:
        order.origin = StartingDraft(
            draft_id=draft.pk, name=draft.name, content=draft.content, locks=sorted(map(dotted, locks))
        )
    examples, min_score, start, chosen, _ = order.training(item)
    if len(examples) < FEWEST_EXAMPLES:
        raise InputError(
            f"Learning needs at least {FEWEST_EXAMPLES} scored responses, and there are {len(examples)}. "
            "Held-out ones do not count."
        )
    # So that what cannot work is refused now, and not in the job.
    check_candidates(make_plan([example.score for example in examples], min_score, start, chosen), order.learner)
    if grid:
        check_grid_size(len(examples))
    return start_job(item=item, kind=Job.Kind.LEARN, user=user, settings=order.model_dump(mode="json"), seed=seed)


def _settings(preset: str, changes: Mapping[str, Any]) -> Settings:
    if preset not in PRESETS:
        raise InputError(f'There is no method "{preset}". Choose one of: {", ".join(PRESETS)}.')
    try:
        settings = Settings.model_validate({**PRESETS[preset].model_dump(), **changes})
    except ValidationError as error:
        raise InputError(*(f"{detail['loc'][0]}: {detail['msg']}." for detail in error.errors())) from error
    if settings.steps > MOST_STEPS:
        raise InputError(
            f"The restarts would go through {settings.steps:,} temperatures, and the most is {MOST_STEPS:,}. "
            "Spend more iterations at each."
        )
    return settings


def check_idle(item: Item) -> None:
    """Raises `InputError` if a run for the item is waiting or running."""
    if item.jobs.filter(kind=Job.Kind.LEARN, state__in=Job.ACTIVE).exists():
        raise InputError("It is being learned already.")


def learn_with_defaults(*, item: Item, user: User, preset: str = "best") -> Job:
    """Starts a run with no choices to make. Where columns add up to the item's score, each teaches a trait."""
    check_learnable(item)
    check_idle(item)
    columns = {column.name: "" for column in trait_columns(item)[1]}
    return start_learning(item=item, user=user, preset=preset, seed=0, columns=columns)


def learn_rubric(run: JobAttempt) -> None:
    """A run that is cancelled keeps the best rubric found so far."""
    from authoring.learning.job import LearningJob  # Loads numba, which the web server never needs.

    LearningJob(run).execute()


def learned_rubric(job: Job) -> Rubric | None:
    """None while the job is active, because a grid search may yet find another."""
    return parse_rubric(job.result["rubric"]) if "rubric" in job.result and not job.is_active else None


@transaction.atomic
def open_as_draft(*, job: Job, user: User) -> Draft:
    """A draft of just what the run learned. The draft that the run started from is left alone."""
    job.item.lock()
    if not (rubric := learned_rubric(job)):
        raise InputError("This run has no rubric to open.")
    if existing := unedited_drafts(job.item, user).filter(learned_by=job).first():
        return existing
    origin = LearningRequest.of(job).origin
    source = job.item.drafts.filter(pk=origin.draft_id).first() if origin else None
    name = f"Learned in run {job.pk} ({job.settings['preset']})"
    pins = source.pins if source else None
    base = job.item.versions.filter(created_at__lte=job.created_at).count()
    if source:
        base = min(base, source.base_version or 0)
    return create_draft(
        item=job.item, user=user, name=name, rubric=rubric, learned_by=job, pins=pins, base_version=base
    )


def name_of_copy(*, job: Job, draft: Draft, replacing: int | None) -> str:
    """Of the copy that `take_trait` keeps of a draft. Empty if it keeps none, because no rule would be lost."""
    if replacing is None or not any((trait := draft.rubric.without_blanks().traits[replacing]).evidence()):
        return ""
    return f"{draft.name[:100]}, before run {job.pk} replaced {trait.name[:50]}"


@transaction.atomic
def take_trait(*, job: Job, trait: int, draft: Draft, revision: int, replacing: int | None, user: User) -> Draft:
    """Puts one learned trait into a draft, as a new one or as the rules of one that is there.

    A trait that is replaced keeps its name, points and feedback, and the draft as it was is kept as another draft.
    Raises `StaleDraftError` unless the draft is still at `revision`.
    """
    rubric, traits = learned_rubric(job), list(draft.rubric.traits)
    if not rubric or trait not in range(len(rubric.traits)):
        raise InputError("This run has no such trait.")
    if draft.item_id != job.item_id or replacing not in (None, *range(len(traits))):
        raise InputError("The draft has no such trait. Open the run again.")
    taken = rubric.traits[trait]
    if replacing is not None:
        rules = {"positive_evidence": taken.positive_evidence, "negative_evidence": taken.negative_evidence}
        traits[replacing] = traits[replacing].model_copy(update=rules)
    elif any(taken.name == other.name for other in traits):
        raise InputError(f'The draft has a trait "{taken.name}" already. Replace its rules, or rename it first.')
    else:
        traits.append(taken)
    changed = parse_rubric(draft.rubric.model_copy(update={"traits": tuple(traits)}).to_data())
    if name := name_of_copy(job=job, draft=draft, replacing=replacing):
        base = draft.base_version or 0
        create_draft(item=draft.item, user=user, name=name, rubric=draft.rubric, pins=draft.pins, base_version=base)
    return save_draft(draft=draft, user=user, revision=revision, name=draft.name, rubric=changed)
