"""The jobs that draft and publish an item's rubric, so that nobody waits for a whole test's."""

from authoring.drafts.drafts import StaleDraftError
from authoring.drafts.model_answers import draft_from_model_answers
from authoring.drafts.publish import publish_draft
from scoring.engine.errors import InputError
from scoring.jobs.runner import JobAttempt


def draft_item(run: JobAttempt) -> None:
    """Drafts a rubric from the item's model answers, and keeps the warnings about it."""
    run.result["warnings"] = draft_from_model_answers(item=run.job.item, user=run.job.created_by).warnings


def publish_item(run: JobAttempt) -> None:
    """Publishes the draft as it was in the preview. It never confirms a loss, such as a failing pin."""
    job = run.job
    if not (draft := job.item.drafts.filter(pk=job.settings["draft"]).first()):
        raise InputError("The draft has been deleted, so nothing was published.")
    run.checkpoint(0)
    try:
        publish_draft(draft=draft, user=job.created_by, revision=job.settings["revision"], after=job.settings["after"])
    except StaleDraftError as error:
        raise InputError("The draft was changed after the preview, so nothing was published.") from error
    except InputError as error:
        # The reason may quote a student, and a job's error would outlast that student's deletion.
        raise InputError("The draft was not published. Its own page for publishing says why.") from error
