"""Creating and changing items."""

from collections.abc import Callable, Mapping

from django.db import transaction
from django.db.models import Max, Min

from scoring.engine.errors import InputError
from scoring.engine.points import WIDEST_SCALE, Score, step_of
from scoring.engine.rubric import MAX_POINTS
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.text import composed
from scoring.jobs.queue import start_job
from scoring.models import Item, ItemText, Job, Project, Rating, User
from scoring.scores.question_columns import follow_columns
from scoring.scores.steps import check_step


def check_scale(min_score: Score, max_score: Score) -> None:
    if min_score >= max_score:
        raise InputError("The highest score must be above the lowest.")
    if max_score - min_score > WIDEST_SCALE or abs(min_score) > MAX_POINTS:
        raise InputError(
            f"A scale may span at most {WIDEST_SCALE} points, and start between -{MAX_POINTS} and {MAX_POINTS}."
        )


def published_stimuli(item: Item) -> list[str]:
    """Their languages."""
    latest = item.versions.first()
    rubric = latest.any_rubric if latest else None
    return (
        [tag for tag, each in rubric.languages.items() if each.stimulus] if isinstance(rubric, SequenceRubric) else []
    )


def item_keys(project: Project) -> Callable[[str], str]:
    """Gives the key for an id in any Unicode form. The form that came first stays."""
    stored = set(project.items.values_list("key", flat=True))
    first = {composed(key): key for key in sorted(stored)}
    return lambda key: key if key in stored else first.setdefault(composed(key), key)


@transaction.atomic
def create_item(
    *, project: Project, key: str, min_score: Score, max_score: Score, title: str = "", kind: str = Item.Kind.MATH
) -> Item:
    check_scale(min_score, max_score)
    step = step_of([min_score, max_score])
    details = {"title": title, "kind": kind, "min_score": min_score, "max_score": max_score, "step": step}
    item, is_new = Item.objects.get_or_create(project=project, key=item_keys(project)(key), defaults=details)
    if not is_new:
        raise InputError(f'The project has an item "{key}" already.')
    return item


@transaction.atomic
def update_item(
    *,
    item: Item,
    user: User,
    title: str,
    min_score: Score,
    max_score: Score,
    prompts: Mapping[str, str],
    step: Score | None = None,
    kind: str = "",
    stimuli: Mapping[str, str] | None = None,
    model_answers: Mapping[str, list[str]] | None = None,
    guides: Mapping[str, str] | None = None,
) -> None:
    """Changes an item's details, and its texts in the languages that are given.

    A stimulus that a rubric was published with changes only by a draft. With no `step`, the item keeps its own, unless
    an end of the scale needs a finer one.
    """
    item.lock()
    check_scale(min_score, max_score)
    given = Rating.objects.active().filter(response__item=item).aggregate(low=Min("score"), high=Max("score"))
    if given["low"] is not None and not min_score <= given["low"] <= given["high"] <= max_score:
        raise InputError(f"People have given scores from {given['low']} to {given['high']}. The scale must hold them.")
    for version in filter(None, {item.version, item.versions.first()}):
        low, high = version.any_rubric.min_score, version.any_rubric.max_score
        if not min_score <= low <= high <= max_score:
            raise InputError(f"The rubric's {version} gives scores from {low} to {high}. The scale must hold them.")
    step = step or min(item.step, step_of([min_score, max_score]))
    check_step(item, step, [min_score, max_score])
    kind = kind or item.kind
    if (min_score, kind) != (item.min_score, item.kind) and item.responses.exists():
        start_job(item=item, kind=Job.Kind.CLUSTER, user=user)  # Red means the lowest score.
    item.title, item.kind, item.min_score, item.max_score = title, kind, min_score, max_score
    item.step = step
    item.save(update_fields=["title", "kind", "min_score", "max_score", "step"])
    for language, stimulus in (stimuli or {}).items():
        if language not in published_stimuli(item):
            ItemText.objects.update_or_create(item=item, language=language, defaults={"stimulus": stimulus})
    for name, texts in (("prompt", prompts), ("model_answers", model_answers), ("guide", guides)):
        for language, text in (texts or {}).items():
            ItemText.objects.update_or_create(item=item, language=language, defaults={name: text})
    if prompts:
        follow_columns(item, user)
