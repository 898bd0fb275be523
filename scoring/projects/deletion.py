"""Deletes a student's responses, or a whole project, for good."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

from django.db import transaction
from django.db.models import CharField, Q, QuerySet, TextField, Value
from django.db.models.functions import Replace
from django.template.defaultfilters import pluralize

from scoring.db.bulk import forget_deleted
from scoring.engine.errors import InputError
from scoring.engine.traces import Traces
from scoring.imports.unfinished import never_finished, stop_import
from scoring.imports.upload_cleanup import remove_from_uploads
from scoring.jobs.queue import ROUTINE, rescore, send, stop_jobs
from scoring.models import Event, FinalScore, Item, Job, Project, Rating, Response, Staging, User
from scoring.projects.accounts import delete_unused_accounts
from scoring.projects.audit_log import record
from scoring.projects.fragments import Fragment, without_fragments
from scoring.projects.hidden import abandon, discard, stand_in_ending
from scoring.projects.members import members_and_invited
from scoring.projects.owned_rows import owned_models, rows_of
from scoring.projects.quotations import Quotation, find_quotations, fragments_in_notes, quoted_in_notes
from scoring.projects.students import find_students, responses_of, traces_of
from scoring.scores.second_opinion import forget_responses
from scoring.signals import deleting_responses, deleting_student

_DELETED_AT_ONCE = 5_000
_FREE_TEXT = re.compile(r"(note|comment|request|guidance|error|file_name|draft\.name|finding\.(sentence|group))$")
"""The fields, of any app's models, in which a person or a job may have named or quoted a student."""
_BY_A_PROGRAM = re.compile(r"(machinescore\.note|error|file_name|finding\.(sentence|group))$")
"""Those of them that share a word with a student only by chance."""


class _Note(NamedTuple):
    row: QuerySet[Any]
    field: str
    text: str
    most_characters: int | None
    is_by_a_person: bool


class Deletion(NamedTuple):
    """What deleting a student did. Its sentences go into the log, so they name no student and quote nothing."""

    responses: int
    items: int
    uploads: int
    notes: int
    quotations: list[Quotation]
    others_alike: int
    """How many the search found that were not chosen."""

    @property
    def summary(self) -> str:
        sentences = [
            f"Deleted one student's {self.responses} response{pluralize(self.responses)}, "
            f"in {self.items} item{pluralize(self.items)}."
            if self.responses
            else "Deleted what was left of one student, who had no responses."
        ]
        if self.uploads:
            sentences.append(f"Discarded {self.uploads} waiting file{pluralize(self.uploads)}.")
        if self.notes:
            sentences.append(f"Took their name or words out of {self.notes} other text{pluralize(self.notes)}.")
        return " ".join(sentences)

    @property
    def remainder(self) -> str:
        places = ", ".join(f"{found.rubric.name} of {found.rubric.item}" for found in self.quotations)
        return f"Words of theirs are still in {places}." if places else ""


def delete_student(*, project: Project, student_id: str, user: User, chosen: Collection[str] | None = None) -> Deletion:
    """Deletes a student's responses and all traces of them, but for rubrics. No other response loses its score.

    `chosen` has the handles of those whom `find_students` finds by `student_id`. Without it, the id must be exact.
    An id that finds nobody may still be in a waiting file or in the feed, and is then deleted from those.
    """
    found = find_students(project, student_id)
    matches = [match for match in found.matches if (match.is_exact if chosen is None else match.handle in chosen)]
    if chosen is not None and not 0 < len(matches) == len(set(chosen)):
        raise InputError("Nothing was deleted. Tick the student in the list as it is now.")
    if not matches and (found.matches or found.is_cut_short):
        raise InputError("No response in this project has just that id, so nothing was deleted.")
    traces = traces_of(project, student_id, matches)
    theirs = list(responses_of(project, matches))
    quotations = find_quotations(project, theirs, traces)
    passages = Traces(quoted_in_notes((note.text for note in _notes(project)), theirs))
    fragments = fragments_in_notes((note.text for note in _notes(project) if note.is_by_a_person), theirs)
    uploads = remove_from_uploads(project, traces)  # First, so that no import can bring them back.
    _abandon_imports(project, traces)
    with transaction.atomic():
        items = {item.pk: item for item in project.items.select_for_update()}
        responses = list(responses_of(project, matches))
        deleting_student.send(Project, project=project, responses=responses, traces=traces)
        by_item: dict[int, list[Response]] = defaultdict(list)
        for response in responses:
            by_item[response.item_id].append(response)
        for pk, deleted in by_item.items():
            _erase(items[pk], deleted, user)
        project.vetted_comments.filter(responses=None).delete()
        notes = _remove_from_notes(project, traces, passages, fragments)
        deletion = Deletion(len(responses), len(by_item), uploads, notes, quotations, len(found.matches) - len(matches))
        record(project, user, Event.Kind.DELETION, f"{deletion.summary} {deletion.remainder}".strip())
        transaction.on_commit(forget_deleted)
    return deletion


def _abandon_imports(project: Project, traces: Traces) -> None:
    """Stops the imports that may yet bring the student, and gives up what an undo has hidden of them."""
    for batch in never_finished(project).filter(undone_at=None):
        stop_import(batch)
    for staging in Staging.objects.filter(serves=project.pk, is_abandoned=False):
        rows = rows_of(Response, staging.project).values_list("student_id", "key", "text", "attributes").iterator()
        if any(any(map(traces.are_in, (*cells, *attributes.values()))) for *cells, attributes in rows):
            abandon(staging)


def _remove_from_notes(project: Project, traces: Traces, passages: Traces, fragments: dict[str, list[Fragment]]) -> int:
    """Returns how many texts that changed."""
    for name in set(project.imports.values_list("file_name", flat=True)):
        if (cleaned := traces.removed_from(name)) != name:  # The log names the file of an import that was undone.
            project.events.filter(kind=Event.Kind.DELETION).update(text=Replace("text", Value(name), Value(cleaned)))
    changed = 0
    for row, field, text, most_characters, is_by_a_person in list(_notes(project)):
        unquoted = without_fragments(text, fragments.get(text, ()) if is_by_a_person else ())
        if (cleaned := passages.removed_from(traces.removed_from(unquoted))) != text:
            # The mark that replaces a name may be longer than the name.
            changed += row.update(**{field: cleaned[:most_characters]})
    return changed


def _notes(project: Project) -> Iterator[_Note]:
    for model in owned_models():
        for field in model._meta.concrete_fields:
            name = f"{model._meta.model_name}.{field.name}"
            if isinstance(field, CharField | TextField) and _FREE_TEXT.search(name):
                is_by_a_person = not _BY_A_PROGRAM.search(name)
                for pk, text in rows_of(model, project).exclude(**{field.name: ""}).values_list("pk", field.name):
                    yield _Note(model._base_manager.filter(pk=pk), field.name, text, field.max_length, is_by_a_person)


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
    if any(response.partition == Response.Partition.DEVELOPMENT for response in deleted):
        _restart_learning(item)
    FinalScore.objects.filter(response__in=deleted).delete()
    Response.objects.filter(pk__in=[response.pk for response in deleted]).delete()
    forget_responses(item, deleted)
    item.labels_stamp = uuid4()
    item.save(update_fields=["labels_stamp"])
    rescore(item, user)


def _restart_learning(item: Item) -> None:
    """A run that is under way has read the deleted responses, and would store their words."""
    running = item.jobs.filter(kind=Job.Kind.LEARN, state=Job.State.RUNNING)
    for pk in list(running.values_list("pk", flat=True)):
        running.filter(pk=pk).update(state=Job.State.QUEUED, result={}, progress=0)
        transaction.on_commit(partial(send, pk))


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
        delete_unused_accounts(project)
        Staging.objects.update_or_create(project=project, defaults={"is_abandoned": True})
    if count <= _DELETED_AT_ONCE:
        discard(project)
