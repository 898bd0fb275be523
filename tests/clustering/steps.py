from clustering.models import Member
from clustering.serving import next_task
from clustering.turns import score_task
from scoring.ratings import Judgement


def member_of(item, key):
    return Member.objects.get(response__item=item, response__key=key, response__is_current=True)


def rate(item, user, score, **more):
    task = next_task(item=item, user=user)
    score_task(task=task, judgement=Judgement(score), **more)
    return task
