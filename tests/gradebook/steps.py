"""What the gradebook's tests share."""

from gradebook.sheet import Sheet
from gradebook.student_reports.given_comments import given_comments
from gradebook.student_reports.vetting import PASS, CommentChoice, vet_comments
from scoring.models import Response
from scoring.projects.access import Access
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


def pass_comments(project):
    """Passes in bulk, and gives the comments that this leaves waiting."""
    choices = {comment.handle: CommentChoice(PASS, comment.text) for comment in given_comments(Sheet(project))}
    vet_comments(access=Access(owner_of(project), project, "owner"), choices=choices)
    return [comment.text for comment in given_comments(Sheet(project)) if comment.waiting]
