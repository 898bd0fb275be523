"""Publishing a rubric as an item's next version."""

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery

from scoring.engine.any_rubric import AnyRubric, require_any_usable
from scoring.engine.errors import InputError
from scoring.engine.points import STEP_NAMES
from scoring.engine.prompts.words import prompt_words
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import ENGINE_VERSION
from scoring.engine.sequences.checks import usable_part
from scoring.engine.sequences.observed import with_seen
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.jobs.queue import start_job
from scoring.models import Event, Item, Job, MachineScore, RubricVersion, User
from scoring.projects.audit_log import record
from scoring.projects.kinds import suits
from scoring.scores.answers import check_columns, development_of, for_rubric, observed_in


def for_item(rubric: Rubric, item: Item) -> Rubric:
    """With the item's prompts inside, so that a score depends on the response and the version alone."""
    prompts = {
        text.language: prompt_words(text.prompt, text.language) for text in item.texts.all() if text.prompt.strip()
    }
    return rubric.model_copy(update={"prompts": prompts})


def with_true_responses(rubric: SequenceRubric, item: Item) -> SequenceRubric:
    """With those that were seen inside, for the same reason. Held-out responses are never among them."""
    if not rubric.takes_seen:
        return rubric
    return with_seen(rubric, for_rubric(observed_in(development_of(item)), rubric, item.scale))


def check_kind(rubric: AnyRubric, item: Item) -> None:
    if not suits(rubric, item.kind):
        kind = item.get_kind_display().lower()
        raise InputError(
            f'A rubric of the kind "{rubric.kind}" cannot score {item}, whose kind is {kind}. '
            "That can be changed in the item's settings."
        )


def check_fit(rubric: AnyRubric, item: Item) -> None:
    check_kind(rubric, item)
    check_columns(rubric, item)
    if (step := rubric.step) < item.step:
        raise InputError(
            f"The rubric gives {STEP_NAMES[step]}, and the item is scored in {STEP_NAMES[item.step]}. "
            f"Choose {STEP_NAMES[step]} in the item's settings, or change the rubric's points."
        )
    if rubric.min_score not in item.scale or rubric.max_score not in item.scale:
        parts = "the traits' points, the score with no trait earned," if item.is_math else "the rubric's scores"
        raise InputError(
            f"The rubric gives scores from {rubric.min_score} to {rubric.max_score}, and the item's scale is "
            f"{item.min_score} to {item.max_score}. Change {parts} or the scale in the item's settings."
        )


def earlier_engine(version: RubricVersion) -> int | None:
    """The version of the scoring engine that gave a rubric version's scores, if it is not the present one."""
    engine = _engines(version).first()
    return engine if engine is not None and engine < ENGINE_VERSION else None


def scored_by_earlier_engine(items: QuerySet[Item]) -> QuerySet[Item]:
    """Those of the items whose scores in use did not come from the present engine."""
    return items.alias(engine=Subquery(_engines(OuterRef("version"))[:1])).filter(engine__lt=ENGINE_VERSION)


def _engines(version: RubricVersion | OuterRef) -> QuerySet[MachineScore, int]:
    """Responses are scored in order, so the first of these is the oldest, and no page has to read them all."""
    return MachineScore.objects.filter(version=version).order_by("response").values_list("engine_version", flat=True)


def publish_rubric(
    *, item: Item, rubric: AnyRubric, user: User, note: str = "", has_other_changes: bool = False
) -> RubricVersion:
    """Starts the job that scores every response. Human decisions are left alone.

    The latest version's rubric is refused, unless it `has_other_changes` to go with it, such as pins.
    """
    if isinstance(rubric, SequenceRubric) and rubric == usable_part(rubric):
        rubric = with_true_responses(rubric, item)
    require_any_usable(rubric, probe_patterns=True)
    if isinstance(rubric, Rubric) and not any(rubric.rules()):
        raise InputError("The rubric has no rules yet.")
    with transaction.atomic():
        item.lock()
        check_fit(rubric, item)
        if isinstance(rubric, Rubric):
            rubric = for_item(rubric, item)
        else:
            stimuli = {tag: each.stimulus for tag, each in rubric.languages.items() if each.stimulus}
            for language, stimulus in stimuli.items():
                item.texts.update_or_create(language=language, defaults={"stimulus": stimulus})
        latest = item.versions.first()
        if latest and latest.digest == rubric.digest and not has_other_changes and not earlier_engine(latest):
            raise InputError(f"Nothing has changed since {latest}.")
        return add_version(item=item, rubric=rubric, user=user, note=note)


def add_version(*, item: Item, rubric: AnyRubric, user: User, note: str) -> RubricVersion:
    """Stores a rubric just as it is, and starts the job that scores with it. The caller has locked the item."""
    latest = item.versions.first()
    number = latest.number + 1 if latest else 1
    start_job(item=item, kind=Job.Kind.SCORE, user=user)
    record(item.project, user, Event.Kind.PUBLISHING, f"Published version {number} of {item}.")
    content = rubric.to_data()
    return item.versions.create(number=number, content=content, digest=rubric.digest, note=note, created_by=user)
