"""A rater's comment reaches a student only in the wording that an owner passed for that student's response."""

from collections.abc import Iterable, Mapping

from scoring.db.bulk import id_list
from scoring.models import VettedComment

Wordings = Mapping[tuple[int, str], str]
"""By a response's id and a rater's comment. It is empty if kept back, and absent if no owner has read it."""


def vetted_wordings(response_ids: Iterable[int]) -> Wordings:
    """Gives what owners have made of these responses' comments."""
    if not (ids := list(response_ids)):
        return {}
    vetted = VettedComment.objects.filter(responses__in=id_list(ids)).order_by("pk")
    rows = vetted.values_list("responses", "comment", "passed_comment")
    return {(response_id, comment): wording for response_id, comment, wording in rows}


def passed(comments: Iterable[str], response_id: int, vetted: Wordings) -> list[str]:
    """Gives what the student may read of the comments on their response."""
    return list(dict.fromkeys(filter(None, (vetted.get((response_id, comment)) for comment in comments))))
