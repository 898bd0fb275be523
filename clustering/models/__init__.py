from clustering.models.clusters import Cluster, Member
from clustering.models.links import Finding, LinkDecision, Note, Survey, Tie
from clustering.models.plans import ReviewPlan
from clustering.models.results import CheckResult
from clustering.models.tasks import Check, CheckQuerySet, Move, Task

__all__ = [
    "Check",
    "CheckQuerySet",
    "CheckResult",
    "Cluster",
    "Finding",
    "LinkDecision",
    "Member",
    "Move",
    "Note",
    "ReviewPlan",
    "Survey",
    "Task",
    "Tie",
]
