"""The project's reusable list of comments."""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.db.models import Q

from scoring.feedback.given import checked_comments
from scoring.models import Item, ListedComment, Project, Rating, User
from scoring.projects.access import Ability, Access
from scoring.scores.hidden import hidden_scores


def list_comments(*, project: Project, item: Item | None, user: User, comments: list[str]) -> None:
    """Adds those that are not yet offered for the item. Without an item, they are offered for all."""
    offered = project.comments.filter(Q(item=item) | Q(item=None))
    for text in checked_comments(comments):
        if not offered.filter(comment=text).exists():
            project.comments.create(item=item, comment=text, created_by=user)


def unlist_comment(*, comment: ListedComment, access: Access) -> None:
    """Takes it off the list. The ratings that have it keep it."""
    if comment.created_by != access.user and not access.can(Ability.MANAGE):
        raise PermissionDenied("Only its writer, or an owner, can take a comment off the list.")
    comment.delete()


def comments_offered(item: Item, access: Access) -> list[str]:
    """Gives the item's own, then those for every item, and then those that the rater wrote for other items."""
    listed = access.project.comments.filter(Q(item=item) | Q(item=None) | Q(created_by=access.user)).order_by("pk")
    in_order = sorted(listed, key=lambda comment: (comment.item_id != item.pk, comment.item_id is not None))
    return list(dict.fromkeys(comment.comment for comment in readable_comments(in_order, access)))


def readable_comments(comments: Iterable[ListedComment], access: Access) -> list[ListedComment]:
    """Leaves out another rater's comment while it has been given only with scores that are hidden from this one."""
    comments = list(comments)
    of_others = [comment for comment in comments if comment.item_id and comment.created_by_id != access.user.pk]
    items = Item.objects.filter(pk__in={comment.item_id or 0 for comment in of_others})
    telling = {item.pk: _telling_comments(item, access) for item in items}
    withheld = {comment.pk for comment in of_others if comment.comment in telling[comment.item_id or 0]}
    return [comment for comment in comments if comment.pk not in withheld]


def _telling_comments(item: Item, access: Access) -> set[str]:
    hidden = hidden_scores(item, access, shows_scores=False)
    is_hidden = Q(response__in=item.responses.filter(hidden.responses))
    ratings = Rating.objects.filter(response__item=item).exclude(comment="").values_list("comment", flat=True)
    return _lines(ratings.filter(is_hidden).distinct()) - _lines(ratings.exclude(is_hidden).distinct())


def _lines(texts: Iterable[str]) -> set[str]:
    return {line for text in texts for line in text.splitlines()}
