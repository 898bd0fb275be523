"""Publishing many items' drafts, with every safeguard of publishing one."""

from collections import Counter
from collections.abc import Sequence

from django.template.defaultfilters import pluralize

from authoring.drafts.drafts import latest_number
from authoring.drafts.later_versions import changes_taken_back
from authoring.drafts.publish import check_draft, publishing_warnings
from authoring.drafts.stimuli import replaced_stimuli
from authoring.editor.math_trial import MathTrial
from authoring.editor.stress import stress_report
from authoring.editor.trial import Trial, try_stored
from authoring.models import Draft
from gradebook.all_items.standing import drafting_warnings, unpublished_draft
from gradebook.all_items.steps import BulkStep, Change
from scoring.engine.errors import InputError
from scoring.jobs.queue import start_job
from scoring.models import Item, Job


class PublishStep(BulkStep):
    title = "Publish the drafts"
    summary = (
        "Each item's latest draft becomes a version, which scores all its responses. "
        "A published version never changes. Scores that people gave stay as they are."
    )
    button = "Publish and score all responses"

    def preview(self, item: Item) -> Change:
        if not (draft := unpublished_draft(item)):
            raise InputError(
                "It has no draft that is newer than its rubric." if item.version_id else "It has no draft."
            )
        trial = _checked_trial(draft)
        warnings = [*drafting_warnings(draft), *publishing_warnings(trial, item)]
        if isinstance(trial, MathTrial):
            stress = stress_report(item, trial)
            warnings += stress.warnings
            warnings += stress.missed_model_answers
        after = latest_number(item)
        sentence = f"“{draft}” becomes version {after + 1}. {_effect(item, trial)}"
        details = {"draft": draft, "rubric": trial.rubric, "agreement": trial.agreement}
        return Change(sentence, warnings, seen=[draft.pk, draft.revision, after], details=details)

    def take(self, item: Item, seen: Sequence[int]) -> None:
        names = ("draft", "revision", "after")
        if len(seen) != len(names):
            raise InputError("It was not in the preview.")
        start_job(item=item, kind=Job.Kind.PUBLISH, user=self.user, settings=dict(zip(names, seen, strict=True)))


def _checked_trial(draft: Draft) -> Trial:
    """Raises `InputError` if the draft cannot be published, or only after a confirmation on its own page."""
    trial, problems, own_pins, lacking_pins = check_draft(draft)
    if problems:
        raise InputError(*problems)
    if failing := sum(bool(check.failures) for check in own_pins + lacking_pins):
        loss = f"fails {failing} of its pins"
    elif changes_taken_back(draft):
        loss = "would take back changes that a later version made"
    elif replaced_stimuli(draft.item, trial.rubric):
        loss = "would replace the item's stimulus"
    else:
        return trial
    raise InputError(f"The draft “{draft}” {loss}. It can be published only from its own page.")


def _effect(item: Item, trial: Trial) -> str:
    """What the draft gives to the development responses, and how many of their scores that changes."""
    scores = trial.as_scored().scores
    if not scores:
        return ""
    counts = Counter(score for score in scores if score is not None)
    given = [
        f"{count:,} get{pluralize(count, 's,')} the score {score}"
        for score, count in sorted(counts.items(), reverse=True)
    ]
    if unscored := len(scores) - counts.total():
        given.append(f"{unscored:,} get{pluralize(unscored, 's,')} no score")
    sentence = f"Of {len(scores):,} development responses, {', '.join(given)}."
    if not (latest := item.versions.first()):
        return sentence
    changed = sum(old != new for old, new in zip(try_stored(latest).scores, scores, strict=False))
    return f"{sentence} That differs from {latest} for {changed:,} of them."
