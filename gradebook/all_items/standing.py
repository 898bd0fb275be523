"""Where each item stands on its way to final scores, and what it needs."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from django.db.models import F, Max
from django.db.models.lookups import IsNull
from django.urls import reverse

from authoring.drafts.model_answers import NAME as DRAFTED_NAME
from authoring.engine.learning.examples import FEWEST_EXAMPLES
from authoring.models import Draft
from scoring.db.cache import cached_count
from scoring.models import Item, Job, Project
from scoring.reports.dashboard import DashboardRow
from scoring.scores.answers import development_of
from scoring.scores.human import with_development_scores

_SHOWN_JOBS = (Job.Kind.DRAFT, Job.Kind.PUBLISH, Job.Kind.LEARN, Job.Kind.SCORE, Job.Kind.CLUSTER)


class Need(Enum):
    """What an item needs next, with the name of the item's page where that is done."""

    RESPONSES = "It has no responses.", "item"
    PUBLISHING = "Its draft is not published.", "rubrics"
    LEARNED_DRAFT = "Its learned rubric is not yet a draft.", "learning"
    LEARNING = "It has no rubric, and enough human scores to learn one.", "learning"
    DRAFTING = "It has no rubric. One can be drafted from its model answers.", "rubrics"
    MODEL_ANSWERS = "It has no rubric and no model answer.", "item-settings"
    RATING = "Some responses wait for a rater.", "item"

    def __init__(self, sentence: str, page: str) -> None:
        self.sentence = sentence
        self.page = page


def unpublished_draft(item: Item) -> Draft | None:
    """The draft that was changed last, if that was after the item's latest version was published."""
    drafts = item.drafts.all()
    if published_at := item.versions.values_list("created_at", flat=True).first():
        drafts = drafts.filter(updated_at__gt=published_at)
    return next((draft for draft in drafts if not draft.is_set_aside), None)


def drafting_warnings(draft: Draft) -> list[str]:
    """What was said when the draft was made with other items' drafts, unless it has been edited since."""
    if draft.revision > 1 or not draft.name.startswith(DRAFTED_NAME):
        return []
    job = draft.item.jobs.filter(kind=Job.Kind.DRAFT, finished_at__gte=draft.updated_at).first()
    return list(job.result.get("warnings", [])) if job else []


def count_examples(item: Item) -> int:
    """How many development responses have a human score to learn from."""
    examples = with_development_scores(development_of(item)).filter(IsNull(F("human"), False))
    return cached_count(item, "examples", examples.count)


@dataclass
class Standing:
    """One item's counts, and its latest job of each kind."""

    row: DashboardRow
    jobs: dict[str, Job]

    @property
    def item(self) -> Item:
        return self.row.item

    @cached_property
    def draft(self) -> Draft | None:
        return unpublished_draft(self.item)

    @property
    def run(self) -> Job | None:
        return self.jobs.get(Job.Kind.LEARN)

    @property
    def active_jobs(self) -> list[Job]:
        return [job for job in self.jobs.values() if job.is_active]

    @property
    def failed_jobs(self) -> list[Job]:
        """Without those to draft or publish, if a version has been published since."""
        version = self.item.version
        failed = [job for job in self.jobs.values() if job.state == Job.State.FAILED]
        return [job for job in failed if not version or job.created_at >= version.created_at]

    @property
    def waiting(self) -> int:
        return (self.row.total or 0) - self.row.settled

    @cached_property
    def need(self) -> Need | None:
        """None if nothing is left to do, or if the item's responses are still being counted."""
        if self.row.total == 0:
            return Need.RESPONSES
        if not self.waiting:
            return None
        if self.item.version_id:
            return Need.RATING
        if self.draft:
            return Need.PUBLISHING
        if not self.item.is_math or self.item.tasks.exists():  # Raters have begun, and need no rubric to finish.
            return Need.RATING
        if self.run and "rubric" in self.run.result and not self.run.is_active:
            return Need.LEARNED_DRAFT
        if count_examples(self.item) >= FEWEST_EXAMPLES:
            return Need.LEARNING
        return Need.DRAFTING if self.item.model_answers else Need.MODEL_ANSWERS

    @property
    def need_url(self) -> str:
        return reverse(self.need.page, args=[self.item.pk]) if self.need else ""


def standings_of(project: Project, rows: list[DashboardRow]) -> list[Standing]:
    """One for each row of the project's dashboard, in the test's order."""
    jobs = Job.objects.filter(item__project=project, kind__in=_SHOWN_JOBS)
    latest = jobs.order_by().values("item", "kind").annotate(last=Max("pk")).values("last")
    standings = {row.item.pk: Standing(row, {}) for row in rows}
    for job in jobs.filter(pk__in=latest, item__in=list(standings)):
        standings[job.item_id or 0].jobs[job.kind] = job
    return list(standings.values())
