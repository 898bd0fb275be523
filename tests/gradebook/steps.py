"""What the gradebook's tests share."""

from gradebook.sheet import Sheet
from scoring.models import Response
from scoring.scores.ratings import HumanScore, rate_response
from tests.support import owner_of


def response_of(project, student, item):
    return Response.objects.get(
        item__project=project, item__key=item, student_id=f"{student}@example.org", is_current=True
    )


def rate(project, student, item, score=None, code="", user=None):
    response = response_of(project, student, item)
    return rate_response(response=response, user=user or owner_of(project), human_score=HumanScore(score, code))


def totals_in(project):
    """By the first part of their address, each student's points and how many scores they lack."""
    return {row.student_id.partition("@")[0]: tuple(row.total) for row in Sheet(project).all_rows()}
