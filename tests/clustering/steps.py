from clustering.models import Member
from clustering.review.actions import score_task
from clustering.review.queue import next_task
from scoring.scores.ratings import HumanScore


def member_of(item, key):
    return Member.objects.get(response__item=item, response__key=key, response__is_current=True)


def rate(item, user, score, **more):
    task = next_task(item=item, user=user)
    score_task(task=task, human_score=HumanScore(score), **more)
    return task
