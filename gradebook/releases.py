"""Freezes a project's scores, and lists each later change against them.

Final scores go on changing, as raters and rubrics work. The release keeps its own copy, and a difference is pending
until an owner accepts it with a reason.
"""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.dispatch import receiver

from gradebook.engine.totals import Repeats
from gradebook.models import NOTE_LENGTH, Amendment, Release, ReleasedItem, ReleasedScore
from gradebook.roster import named_responses
from gradebook.sheet import Sheet
from scoring.db.bulk import batched, delete_rows, refresh_statistics
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.models import Event, Item, Project, Response, User
from scoring.models.fields import ScoreField
from scoring.projects.access import Access
from scoring.projects.audit_log import record
from scoring.signals import checking_undo

_UNSCORED = Q(final__score=None, final__code="")


class ItemReadiness(NamedTuple):
    """Counts of an item's responses. The first three are of those that name a student."""

    item: Item
    responses: int
    provisional: int
    unscored: int
    unnamed: int


class Readiness(NamedTuple):
    """What a release would freeze, over the items that count."""

    items: Sequence[ItemReadiness]
    students: int
    lacking: int
    """How often a student has no response to an item."""
    undecided: bool
    """Some student has several responses to one item, and no owner has said which counts."""

    @property
    def provisional(self) -> int:
        return sum(counts.provisional for counts in self.items)

    @property
    def unscored(self) -> int:
        return sum(counts.unscored for counts in self.items)

    @property
    def unnamed(self) -> int:
        return sum(counts.unnamed for counts in self.items)

    @property
    def unfinished(self) -> list[ItemReadiness]:
        return [counts for counts in self.items if counts.provisional or counts.unscored]


class PendingChange(NamedTuple):
    """A score that differs from the released one or, with no response, an item that is new or has a new scale."""

    item: Item
    old: Score | None
    new: Score | None
    response_id: int | None = None

    @property
    def handle(self) -> str:
        """Names it in a form. It has both scores, so that nobody accepts a change that they were not shown."""
        return f"{self.item.pk}:{self.response_id}:{self.old}:{self.new}"

    @property
    def item_sentence(self) -> str:
        if self.old is None:
            return f"“{self.item}” joins the test, out of {self.new}."
        return f"“{self.item}” is out of {self.new}, and no longer out of {self.old}."


def lock_items(project: Project) -> None:
    """Inside a transaction, waits for whoever is changing any of the project's scores."""
    list(project.items.select_for_update())


def checked_reason(reason: str) -> str:
    """Gives the reason without spaces around it. Raises `InputError` if it is empty or cannot be stored."""
    if not reason.strip():
        raise InputError("Give a reason. It is kept on the record.")
    if len(reason.strip()) > NOTE_LENGTH or "\0" in reason:
        raise InputError(f"A reason is plain text of at most {NOTE_LENGTH} characters.")
    return reason.strip()


def readiness_of(sheet: Sheet) -> Readiness:
    """Counts what is still provisional or missing. It goes through every response."""
    items = [column.item for column in sheet.columns if column.weight]
    named = ~Q(student_id="")
    rows, answered = [], 0
    for item in items:
        counts = item.current_responses().aggregate(
            responses=Count("pk", filter=named),
            provisional=Count("pk", filter=named & Q(final__is_provisional=True) & ~_UNSCORED),
            unscored=Count("pk", filter=named & _UNSCORED),
            unnamed=Count("pk", filter=~named),
            students=Count("student_id", filter=named, distinct=True),
        )
        answered += counts.pop("students")
        rows.append(ItemReadiness(item, **counts))
    students = named_responses(sheet.items).filter(is_current=True).values("student_id").distinct().count()
    has_repeats = answered < sum(counts.responses for counts in rows)
    return Readiness(rows, students, students * len(items) - answered, has_repeats and sheet.repeats is Repeats.AGREED)


@transaction.atomic
def release_scores(*, project: Project, user: User, provisional: int = 0, unscored: int = 0) -> Release:
    """Stores every student's points as they are. It refuses if more are provisional or unscored than the user knew."""
    lock_items(project)
    sheet = Sheet(project)
    if sheet.release:
        raise InputError("The scores have been released already.")
    readiness = readiness_of(sheet)
    if readiness.unscored == sum(counts.responses for counts in readiness.items):
        raise InputError("No student has a score yet, so there is nothing to release.")
    if readiness.provisional > provisional or readiness.unscored > unscored:
        raise InputError("Nothing was released. Read what is provisional or has no score now, and confirm it.")
    release = Release.objects.create(
        project=project, provisional=readiness.provisional, unscored=readiness.unscored, created_by=user
    )
    for item in sheet.items:
        ReleasedItem.objects.create(item=item, max_score=item.max_score)
        query, parameters = _with_points(item).values_list("pk", "points").query.sql_with_params()
        with connection.cursor() as cursor:  # Raters wait meanwhile, so the rows stay in the database.
            cursor.execute(f"INSERT INTO {ReleasedScore._meta.db_table} (response_id, score) {query}", parameters)
    record(project, user, Event.Kind.PUBLISHING, f"Released the scores of {readiness.students:,} students.")
    refresh_statistics(ReleasedScore)
    return release


def _with_points(item: Item) -> QuerySet[Any]:
    """`points_of`, in the database."""
    lowest = Value(float(item.min_score))
    points = Case(When(final__code="", then=F("final__score")), default=lowest, output_field=ScoreField())
    return named_responses([item]).filter(is_current=True).annotate(points=points)


def pending_changes(sheet: Sheet) -> Iterator[PendingChange]:
    """Lists what differs from the release, but for scores that are hidden from the sheet's viewer."""
    for column in sheet.columns if sheet.release else ():
        item = column.item
        if column.is_unreleased or column.max_score != item.max_score:
            yield PendingChange(item, None if column.is_unreleased else column.max_score, item.max_score)
        of_any_revision = ReleasedScore.objects.filter(response__item=item, response__key=OuterRef("key"))
        old = Case(When(revision=1, then=F("released__score")), default=Subquery(of_any_revision.values("score")))
        responses = _with_points(item).annotate(old=old).exclude(sheet.hidden.get(item.pk, Q(pk__in=[])))
        differs = (
            Q(old__lt=F("points"))
            | Q(old__gt=F("points"))
            | Q(old__isnull=True, points__isnull=False)
            | Q(old__isnull=False, points__isnull=True)
        )
        for row in responses.filter(differs).order_by("student_id").values_list("old", "points", "pk"):
            yield PendingChange(item, *row)


def digest_of_changes(changes: Sequence[PendingChange]) -> str:
    """Names a whole list of changes in a form."""
    return hashlib.sha256(" ".join(sorted(change.handle for change in changes)).encode()).hexdigest()


@transaction.atomic
def accept_changes(*, access: Access, handles: Collection[str], reason: str) -> int:
    """Takes pending changes into the release, and gives their number. A digest stands for all that are pending."""
    lock_items(access.project)
    sheet = Sheet(access.project, access)
    if not (sheet.release and handles):
        raise InputError("Tick the changes that you accept.")
    by = {"release": sheet.release, "note": checked_reason(reason), "created_by": access.user}
    changes = list(pending_changes(sheet))
    if digest_of_changes(changes) not in handles:
        ticked = set(handles)
        changes = [change for change in changes if change.handle in ticked]
        if len(changes) < len(ticked):
            raise InputError("Some of these scores have changed again, so nothing was accepted. Look at the new list.")
    for item in sheet.items:
        for batch in batched(change for change in changes if change.item == item and change.response_id):
            _store_scores(item, batch)
            Amendment.objects.bulk_create(
                Amendment(response_id=change.response_id, old_score=change.old, new_score=change.new, **by)
                for change in batch
            )
    for change in changes:
        if not change.response_id:
            ReleasedItem.objects.update_or_create(item=change.item, defaults={"max_score": change.item.max_score})
            Amendment.objects.create(change=change.item_sentence, **by)
    return len(changes)


def _store_scores(item: Item, changes: Sequence[PendingChange]) -> None:
    keys = Response.objects.filter(pk__in=[change.response_id for change in changes if change.response_id]).values(
        "key"
    )
    delete_rows(ReleasedScore.objects.filter(response__item=item, response__key__in=keys))
    ReleasedScore.objects.bulk_create(
        ReleasedScore(response_id=change.response_id, score=change.new) for change in changes
    )


@receiver(checking_undo)
def keep_released_responses(item: Item, responses: QuerySet[Response], **_: object) -> None:
    """Stops the undo of an import that would take away a released score or a request for a re-mark."""
    if ReleasedScore.objects.filter(response__in=responses).exists():
        raise InputError(f"The scores of some of its responses to {item} have been released.")
    if item.re_marks.filter(response__in=responses).exists():
        raise InputError(f"A re-mark was asked for on some of its responses to {item}, which must stay on record.")
