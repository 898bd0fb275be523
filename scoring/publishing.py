"""Publishing a rubric as an item's next version."""

from django.db import transaction

from scoring.engine.errors import InputError
from scoring.engine.rubric import Rubric
from scoring.engine.rubric_files import require_usable
from scoring.engine.scorer import ENGINE_VERSION
from scoring.jobs.queue import start_job
from scoring.models import Item, Job, RubricVersion, User


def for_item(rubric: Rubric, item: Item) -> Rubric:
    """With the item's prompts inside, so that a score depends on the response and the version alone."""
    prompts = {text.language: text.prompt for text in item.texts.all() if text.prompt.strip()}
    return rubric.model_copy(update={"prompts": prompts})


def check_fit(rubric: Rubric, item: Item) -> None:
    if rubric.min_score not in item.scale or rubric.max_score not in item.scale:
        raise InputError(
            f"The rubric gives scores from {rubric.min_score} to {rubric.max_score}, and the item's scale is "
            f"{item.min_score} to {item.max_score}. Change the traits' points, the score with no trait earned, "
            "or the scale in the item's settings."
        )


def _has_outdated_scores(version: RubricVersion) -> bool:
    return version.machine_scores.filter(engine_version__lt=ENGINE_VERSION).exists()


def publish_rubric(*, item: Item, rubric: Rubric, user: User, note: str = "") -> RubricVersion:
    """Starts the job that scores every response. Human decisions are left alone."""
    require_usable(rubric, probe_patterns=True)
    if not any(rubric.rules()):
        raise InputError("The rubric has no rules yet.")
    with transaction.atomic():
        item.lock()
        check_fit(rubric, item)
        rubric = for_item(rubric, item)
        latest = item.versions.first()
        # After an upgrade, publishing the same rubric again is how to have it scored by the new engine.
        if latest and latest.digest == rubric.digest and not _has_outdated_scores(latest):
            raise InputError(f"Nothing has changed since {latest}.")
        start_job(item=item, kind=Job.Kind.SCORE, user=user)
        number = latest.number + 1 if latest else 1
        return item.versions.create(
            number=number, content=rubric.to_data(), digest=rubric.digest, note=note, created_by=user
        )
