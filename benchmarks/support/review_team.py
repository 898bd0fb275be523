"""The part of `review_error_level` that needs Django set up."""

from collections.abc import Sequence
from itertools import cycle, islice

from clustering.models import Check, ReviewPlan
from clustering.review.actions import score_task
from clustering.review.blind_checks import unread_and_settled
from clustering.review.error_level import RandomSample
from clustering.review.queue import next_task
from clustering.review.settings import change_plan
from scoring.engine.points import Score
from scoring.jobs.runner import run_job
from scoring.models import Item, Job, Membership, Role, User
from scoring.scores.ratings import HumanScore

_TURNS_BETWEEN_JOBS = 45


class SimulatedTeam:
    """Two raters and an owner. A response's id is its place in `scores`."""

    def __init__(self, item: Item, owner: User, scores: Sequence[Score]) -> None:
        self.item, self.owner, self.scores = item, owner, scores
        self.raters = [User.objects.create_user(name) for name in ("first", "second")]
        for rater in self.raters:
            Membership.objects.create(project=item.project, user=rater, role=Role.RATER)

    def finish(self, level: float, audit_share: float) -> None:
        """They take turns until nobody has anything left to do."""
        choices = {"tolerance": ReviewPlan.of(self.item).tolerance, "second_share": 0, "audit_share": audit_share}
        change_plan(item=self.item, user=self.owner, error_level=level, guidance="", regroup=False, **choices)
        is_working = True
        while is_working:
            for job in self.item.jobs.filter(state=Job.State.QUEUED):
                run_job(job.pk)
            people = islice(cycle([*self.raters, self.owner]), _TURNS_BETWEEN_JOBS)
            is_working = sum(map(self._take_turn, people)) > 0

    def standing(self) -> str:
        """The work so far, the error among the scores that nobody read, and what the owner is told."""
        unread = list(unread_and_settled(self.item).values_list("key", "final__score"))
        wrong = sum(score != self.scores[int(key)] for key, score in unread)
        sample = RandomSample.of(self.item, ReviewPlan.of(self.item))
        low, high = sample.wrong.interval
        return (
            f"{self.item.tasks.count()} tasks, {wrong} wrong of {len(unread)} unread "
            f"({wrong / max(len(unread), 1):.1%}); "
            f"sample: {sample.wrong.hits} wrong of {sample.wrong.tries} ({low:.1%} to {high:.1%}), "
            f"{len(sample.counted)} read; "
            f"sent back: {', '.join(sampled.ground for sampled in sample.sent_back) or 'nothing'}; "
            f"cannot be met: {Check.Ground.COPY in [sampled.ground for sampled in sample.failing]}"
        )

    def _take_turn(self, user: User) -> bool:
        if task := next_task(item=self.item, user=user):
            score_task(task=task, human_score=HumanScore(self.scores[int(task.response.key)]))
        return task is not None
