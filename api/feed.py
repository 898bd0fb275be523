"""The feed of a project's changed final scores.

A cursor over times or ids misses a change whose transaction began before the reader's last call and committed after
it. So writers number nothing: they only clear `FinalScore.is_announced`. The reader takes in what has been committed,
and numbers it under the feed's lock, so positions become visible in their own order.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from api.models import Change, Feed
from scoring.db.bulk import batched, insert_rows
from scoring.db.prepared_values import id_set
from scoring.engine.errors import InputError
from scoring.engine.traces import Traces
from scoring.models import FinalScore, Project, Response
from scoring.signals import deleting_student

CURSOR_PATTERN = "^[0-9a-f]{8}-[0-9]{1,18}$"
Status = Change.Status
_AS_THEY_ARE = ("original_id", "item_key", "key", "revision", "student_id", "score", "code", "is_provisional")
"""The fields of a `Change` that the database takes with no conversion."""
Name = tuple[str, str]
"""An item's key and a response's, which all the revisions of the response share."""


class FeedPage(NamedTuple):
    results: list[Change]
    cursor: str
    has_more: bool


def changes_since(*, project: Project, cursor: str = "", limit: int) -> FeedPage:
    """Without a cursor, from the start. Applied in order, they leave each response id with its present score."""
    feed = _feed_of(project)
    mark, _, written = (cursor or f"{feed.mark}-0").partition("-")
    position = int(written)
    if mark != feed.mark or position > feed.last_position:
        raise InputError("This cursor is another project's, or later than a restored backup. Start again without one.")
    unread = feed.changes.filter(position__gt=position).order_by("position")
    is_behind = feed.last_position - position >= limit and unread[limit - 1 :].exists()
    # Asked before the page is read, so that what another reader takes in meanwhile is in one answer or the other.
    has_untold = is_behind or _take_in(feed, limit)
    page = list(unread[: limit + 1])
    told = page[:limit]
    return FeedPage(told, f"{feed.mark}-{told[-1].position if told else position}", has_untold or len(page) > limit)


@receiver(deleting_student)
def forget_student(project: Project, responses: list[Response], traces: Traces, **_: object) -> None:
    """Takes out the student's id, and each response id that gives it away. `original_id` is left to tell of those."""
    changes = Change.objects.filter(feed=project.pk)
    of_student = {response.pk for response in responses}
    # An undo may have taken other responses of theirs, whose changes are all that is left of them.
    rows = changes.filter(Q(response__in=of_student) | Q(response=None)).values_list(
        "pk", "response", "student_id", "key"
    )
    theirs: list[int] = []
    revealing: list[int] = []
    for pk, response_id, student_id, key in rows:
        if response_id in of_student or student_id in traces.names:
            theirs.append(pk)
            if traces.are_in_own_id(key):
                revealing.append(pk)
        elif traces.are_named_in(key):
            revealing.append(pk)
    changes.filter(pk__in=theirs).update(student_id="")
    for batch in batched(revealing):
        changes.filter(pk__in=batch).update(key="")


def _feed_of(project: Project) -> Feed:
    if feed := Feed.objects.filter(project=project).first():
        return feed
    with transaction.atomic():
        feed, is_new = Feed.objects.get_or_create(project=project)
        if is_new:  # Its scores may have been copied from a project whose feed had taken them in.
            FinalScore.objects.filter(response__item__project=project, is_announced=True).update(is_announced=False)
    return feed


def _unannounced(feed: Feed) -> QuerySet[FinalScore]:
    return FinalScore.objects.filter(is_announced=False, response__item__project=feed.project_id)


def _untold_deletions(feed: Feed) -> QuerySet[Change]:
    return feed.changes.filter(response=None).exclude(status=Status.DELETED)


def _take_in(feed: Feed, limit: int) -> bool:
    """About `limit` responses. Returns whether more may be waiting."""
    changed = list(_unannounced(feed).values_list("response__item__key", "response__key")[:limit])
    deleted = {
        pk: (item, key) for pk, item, key in _untold_deletions(feed).values_list("pk", "item_key", "key")[:limit]
    }
    names = {*changed, *deleted.values()}
    if not names:
        return False
    with transaction.atomic():
        busy = _lock_items(feed, {item for item, _ in names})
        feed.refresh_from_db(from_queryset=Feed.objects.select_for_update())
        ended = _untold_deletions(feed).filter(pk__in=[pk for pk, (item, _) in deleted.items() if item not in busy])
        _announce(feed, [*map(_deletion, ended), *_news_of(feed, {name for name in names if name[0] not in busy})])
    return bool(busy) or limit in (len(changed), len(deleted))


def _lock_items(feed: Feed, keys: set[str]) -> set[str]:
    """Gives those that are left for later. It waits for one only if all are busy, and so while it holds no other."""
    items = feed.project.items.filter(key__in=keys).values_list("key", flat=True)
    present = set(items)
    locked = set(items.select_for_update(skip_locked=True))
    if present and not locked:
        locked = set(items.filter(key=min(present)).select_for_update())
    return present - locked


def _news_of(feed: Feed, names: set[Name]) -> list[Change]:
    """Of each id, the current revision comes last, and is told again whenever another is."""
    responses = Response.objects.filter(
        item__in=feed.project.items.filter(key__in={item for item, _ in names}), key__in={key for _, key in names}
    )
    fields = ("pk", "item__key", "key", "revision", "student_id", "is_current", "final__is_announced")
    scores = (f"final__{name}" for name in ("score", "code", "source", "is_provisional", "changed_at"))
    rows = [row for row in responses.order_by("pk").values_list(*fields, *scores) if row[1:3] in names]
    before = dict(Change.objects.filter(response__in=responses).values_list("response", "status"))
    news = []
    for pk, item, key, revision, student, is_current, is_announced, score, code, source, is_provisional, at in rows:
        change = Change(response_id=pk, original_id=pk, item_key=item, key=key, revision=revision, student_id=student)
        if is_current:
            had_score = before.get(pk) in (Status.SCORED, Status.WITHDRAWN)
            lacking = Status.WITHDRAWN if had_score else Status.UNSCORED
            change.status = lacking if source == FinalScore.Source.NONE else Status.SCORED
            change.score, change.code, change.source = score, code, source
            change.is_provisional, change.changed_at = is_provisional, at
            news.append(change)
        elif not is_announced or before.get(pk) != Status.SUPERSEDED:
            news.append(_ended(change, Status.SUPERSEDED))
    return sorted(news, key=lambda change: change.status != Status.SUPERSEDED)


def _deletion(change: Change) -> Change:
    change.student_id = ""
    return _ended(change, Status.DELETED)


def _ended(change: Change, status: str) -> Change:
    change.status, change.changed_at = status, timezone.now()
    change.score, change.code, change.source, change.is_provisional = None, "", FinalScore.Source.NONE, False
    return change


def _announce(feed: Feed, changes: Iterable[Change]) -> None:
    fields = ["position", "response", "status", "source", "changed_at", *_AS_THEY_ARE]
    others, as_stored = attrgetter(*_AS_THEY_ARE), connection.ops.adapt_datetimefield_value
    for batch in batched(changes):
        responses = id_set(change.response_id for change in batch if change.response_id)
        Change.objects.filter(response__any_of=responses).delete()
        Change.objects.filter(pk__in=[change.pk for change in batch if change.pk]).delete()
        rows = (
            (position, each.response_id, str(each.status), str(each.source), as_stored(each.changed_at), *others(each))
            for position, each in enumerate(batch, feed.last_position + 1)
        )
        insert_rows(Change, fields, rows, feed=feed)
        feed.last_position += len(batch)
        FinalScore.objects.filter(pk__any_of=responses).update(is_announced=True)
    feed.save(update_fields=["last_position"])
