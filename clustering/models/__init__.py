from clustering.models.clusters import Cluster, Member
from clustering.models.plans import ReviewPlan
from clustering.models.tasks import Check, Move, Task

__all__ = ["Check", "Cluster", "Member", "Move", "ReviewPlan", "Task"]
