from clustering.models import Task
from raters.examples import Marking, mark_examples
from raters.proposals import propose_examples
from raters.standards import set_standard
from scoring.models import FinalScore, Rating
from scoring.projects.access import access_of
from tests.support import owner_of


def access(user):
    return access_of(user.memberships.get())


def fill(item, purpose, count):
    """The owner accepts a proposed set. Gives its examples."""
    proposed = propose_examples(item, purpose, count)
    markings = [Marking(response.pk, score, f"Because of {response.pk}.") for response, score, _ in proposed]
    mark_examples(item=item, access=access(owner_of(item.project)), purpose=purpose, markings=markings)
    return list(item.examples.filter(purpose=purpose))


def ask(item, *, of_project=False, **choices):
    set_standard(project=item.project, item=None if of_project else item, user=owner_of(item.project), **choices)


def live_scores():
    """All that agreement, verdicts, totals and exports are worked out from."""
    return Rating.objects.count(), list(FinalScore.objects.order_by("pk").values())


def task_of(reply):
    return Task.objects.get(pk=reply["task"])
