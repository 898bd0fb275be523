"""Deletes a student's responses, or a whole project, for good."""

from collections import defaultdict
from uuid import uuid4

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.template.defaultfilters import pluralize

from scoring.db.bulk import forget_deleted
from scoring.engine.errors import InputError
from scoring.engine.text import unicode_forms
from scoring.jobs.queue import ROUTINE, rescore, stop_jobs
from scoring.models import Event, FinalScore, Item, Job, Project, Rating, Response, Staging, User
from scoring.projects.audit_log import record
from scoring.projects.hidden import abandon, discard, stand_in_ending
from scoring.projects.members import members_and_invited
from scoring.signals import deleting_responses

MOST_RESPONSES = 900
"""Of one student. More than that is an id that many share."""
_DELETED_AT_ONCE = 5_000


def responses_of_student(project: Project, student_id: str) -> QuerySet[Response]:
    """With every revision. A response that names no student is found by its own id."""
    own = Response.objects.filter(item__project=project)
    forms = unicode_forms(student_id)
    named = own.filter(Q(student_id__in=forms) | Q(student_id="", key__in=forms)) if student_id else own.none()
    if len(found := list(named.values_list("key", "item")[: MOST_RESPONSES + 1])) > MOST_RESPONSES:
        raise InputError(f"More than {MOST_RESPONSES} responses have this id, so it is not one student's.")
    alike = own.filter(key__in={key for key, _ in found})
    return alike.filter(Exists(named.filter(item=OuterRef("item"), key=OuterRef("key"))))


@transaction.atomic
def delete_student(*, project: Project, student_id: str, user: User) -> int:
    """Returns how many responses went. No other response loses its score."""
    # What a killed import left. These locks come before the items', as they do in an import.
    for staging in Staging.objects.filter(serves=project.pk).select_related("project"):
        if responses_of_student(staging.project, student_id).exists():
            abandon(staging)
    items = {item.pk: item for item in project.items.select_for_update()}
    by_item: dict[int, list[Response]] = defaultdict(list)
    for response in responses_of_student(project, student_id):
        by_item[response.item_id].append(response)
    if not by_item:
        raise InputError("No response in this project has that id.")
    for pk, deleted in by_item.items():
        _erase(items[pk], deleted, user)
    count = sum(map(len, by_item.values()))
    # The log must not keep what was to be forgotten, so it has no id.
    text = f"Deleted one student's {count} response{pluralize(count)}, in {len(by_item)} item{pluralize(len(by_item))}."
    record(project, user, Event.Kind.DELETION, text)
    transaction.on_commit(forget_deleted)
    return count


def _erase(item: Item, deleted: list[Response], user: User) -> None:
    # They would go on to store what they worked out from these responses.
    stop_jobs(item.jobs.filter(kind__in=ROUTINE, state=Job.State.RUNNING))
    deleting_responses.send(Item, item=item, deleted=deleted)
    for decision in Rating.objects.filter(response__in=deleted, source=Rating.Source.CLUSTER, supersedes=None):
        successors = decision.coverage.exclude(response__in=deleted).select_related("response")
        partition = decision.response.partition  # A decision teaches the learner only from a development response.
        if successor := max(
            successors, key=lambda own: (not own.withdrawn_at, own.response.partition == partition), default=None
        ):
            Rating.objects.filter(Q(pk=decision.pk) | Q(supersedes=decision)).update(response=successor.response)
    FinalScore.objects.filter(response__in=deleted).delete()
    Response.objects.filter(pk__in=[response.pk for response in deleted]).delete()
    item.labels_stamp = uuid4()
    item.save(update_fields=["labels_stamp"])
    rescore(item, user)


def delete_project(*, project: Project, user: User) -> None:
    """It is out of everyone's reach at once. A worker then deletes the rows of a large one in batches."""
    with transaction.atomic():
        Staging.objects.filter(serves=project.pk).update(is_abandoned=True)
        list(project.items.select_for_update())
        count = Response.objects.filter(item__project=project).count()
        stop_jobs(Job.objects.filter(Q(item__project=project) | Q(upload__project=project)))
        record(project, user, Event.Kind.DELETION, f"Deleted the project, with {count:,} response{pluralize(count)}.")
        # The log stays, apart from the lines that came in an archive.
        project.events.exclude(created_by__username__endswith=stand_in_ending(project)).update(project=None)
        members_and_invited(project).delete()
        Staging.objects.update_or_create(project=project, defaults={"is_abandoned": True})
    if count <= _DELETED_AT_ONCE:
        discard(project)
