from typing import Self

from django.db import models

from clustering.models.tasks import Check
from scoring.models import Item, RubricVersion, User
from scoring.models.fields import ScoreField
from scoring.scores.ratings import HumanScore


class CheckResult(models.Model):
    """What a blind check found, with nothing about the response. The figures on quality are worked out from these.

    One is stored only when the check has lost its text, to a deletion or a revision. Until then it is worked out.
    """

    item = models.ForeignKey(Item, models.CASCADE, related_name="check_results")
    kind = models.CharField(max_length=10, choices=Check.Kind)
    first_rater = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    blind_rater = models.ForeignKey(User, models.PROTECT, related_name="+")
    first_points = ScoreField(null=True)
    blind_points = ScoreField()
    ruled_points = ScoreField(null=True)
    is_independent = models.BooleanField(default=False)
    ground = models.CharField(max_length=10, choices=Check.Ground, blank=True, default="")
    is_sent_back = models.BooleanField(default=False)
    error_level = models.FloatField(null=True)
    version = models.ForeignKey(RubricVersion, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.first_points} and {self.blind_points}"

    @classmethod
    def of_answered(cls, checks: models.QuerySet[Check]) -> list[Self]:
        """Gives the results, unsaved, of those checks that have a blind score."""
        return [
            cls(
                item=check.item,
                kind=check.kind,
                first_rater_id=check.first.created_by_id if check.first else None,
                blind_rater_id=check.answer.created_by_id,
                first_points=check.expected,
                blind_points=HumanScore(check.answer.score, check.answer.code).points(check.item),
                ruled_points=check.ruled_points,
                is_independent=check.is_independent,
                ground=check.ground,
                is_sent_back=check.is_sent_back,
                error_level=check.error_level,
                version_id=check.version_id,
            )
            for check in checks.select_related("first", "answer", "ruling__superseded_by").prefetch_related("item")
            if check.answer
        ]

    @classmethod
    def all_for(cls, item: Item, **conditions: object) -> list[Self]:
        """Gives the result of every blind check ever answered. The conditions are on fields that checks have too."""
        return [*cls.of_answered(item.checks.filter(**conditions)), *cls.objects.filter(item=item, **conditions)]

    @property
    def is_disputed(self) -> bool:
        return self.blind_points != self.first_points

    @property
    def is_overturned(self) -> bool:
        return self.ruled_points not in (None, self.first_points)
