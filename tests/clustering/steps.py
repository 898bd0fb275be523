from clustering.clusters.decisions import decide_cluster
from clustering.models import Member
from clustering.review.actions import score_task
from clustering.review.queue import NextTask, lease, next_task, release_tasks
from scoring.scores.ratings import HumanScore


def member_of(item, key):
    return Member.objects.get(response__item=item, response__key=key, response__is_current=True)


def rate(item, user, score, **more):
    task = next_task(item=item, user=user)
    score_task(task=task, human_score=HumanScore(score), **more)
    return task


def sample(item, key, user, score):
    """The user gives this response a blind score, as if it had been drawn for the random sample."""
    release_tasks(item=item, user=user)
    task = lease(item, user, NextTask("audit", member_of(item, key).pk))
    score_task(task=task, human_score=HumanScore(score))
    return task.raised


def decide(item, key, user, score):
    cluster = member_of(item, key).cluster
    return decide_cluster(cluster=cluster, revision=cluster.revision, user=user, human_score=HumanScore(score))


def turn(client, item, action, **fields):
    return client.post(f"/items/{item.pk}/queue/turn/", {"action": action, **fields}).json()
