"""Makes a new project from an archive. It is hidden until all of it is there."""

import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from operator import itemgetter
from typing import IO, Any

from django.db import DataError, IntegrityError, connection, models

from clustering.clusters.mixed import regroup_outdated
from mptsite.archives.contents import Manifest, carried_fields, carried_models, name_of
from mptsite.archives.reading import Archive, damaged
from mptsite.archives.relinking import EMBEDDED, Ids
from scoring.db.bulk import BATCH_ROWS, batched, in_batches, insert_rows, new_ids, refresh_statistics
from scoring.engine.errors import InputError
from scoring.engine.text import shortened
from scoring.jobs.queue import rescore
from scoring.models import Event, Job, Membership, Project, Response, Role, Staging, User
from scoring.models.fields import CompressedTextField
from scoring.models.projects import fold_name
from scoring.projects.audit_log import record
from scoring.projects.hidden import filling, hidden_project, stand_in_ending
from scoring.projects.items import check_scale
from scoring.projects.owned_rows import Reference, is_late, owner_of, rows_of, target_of

_MOST_PEOPLE = 10_000
_LONGEST_NAME = 110
_AT_REST = {
    "scoring.job.state": {"queued": "cancelled", "running": "cancelled"},
    "clustering.task.outcome": {"open": "released"},
}
"""No worker is at the archive's jobs, and no rater at its tasks."""
_json = json.JSONEncoder(allow_nan=False).encode


def restore_project(
    *,
    file: IO[bytes],
    user: User,
    progress: Callable[[float], None] = lambda share: None,
    finish: Callable[[Project], None] = lambda project: None,
) -> Project:
    """`user` is its only member. `finish` is called inside the transaction that makes it visible."""
    archive = Archive(file)
    with hidden_project() as staging:
        restorer = _Restorer(archive, staging, progress)
        project = restorer.fill()
        _check(project)
        with filling(staging):
            Staging.objects.filter(pk=staging.pk).delete()
            Membership.objects.create(project=project, user=user, role=Role.OWNER)
            record(project, user, Event.Kind.MEMBERSHIP, _arrival(archive.manifest))
            cut_short = Job.objects.filter(kind__in=(Job.Kind.SCORE, Job.Kind.CLUSTER), finished_at=None)
            for item in project.items.filter(pk__in=cut_short.values("item")):
                rescore(item, user)
            regroup_outdated(project.items.all())
            finish(project)
    return project


def _arrival(manifest: Manifest) -> str:
    members = ", ".join(
        f"{each.username} ({', '.join([each.role, *each.languages])})" for each in manifest.members
    ).replace("\0", "")
    return (
        f"Opened the project from an archive of {manifest.made_at:%Y-%m-%d}, as its owner. "
        f"The earlier lines of the log are the archive's. Its members were: {shortened(members, 20_000)}."
    )


class _Restorer:
    def __init__(self, archive: Archive, staging: Staging, progress: Callable[[float], None]) -> None:
        self._archive, self._staging, self._progress = archive, staging, progress
        self._ids, self._done = Ids(), 0
        self._late: dict[Reference, dict[int, int]] = {}
        """For each row's new id, the old id that it points at."""

    def fill(self) -> Project:
        steps: list[tuple[str, Callable[[], None]]] = [("its people", self._add_people)]
        steps += [(name_of(model), partial(self._add_table, model)) for model in carried_models()]
        steps += [("its references", self._link_late), ("its references", self._link_embedded)]
        for where, step in steps:
            try:
                step()
            except InputError:
                raise
            except (IntegrityError, DataError, ValueError, OverflowError) as error:
                raise damaged(where, str(error).partition("\n")[0]) from error
        return Project.objects.get(pk=self._staging.pk)

    def _add_people(self) -> None:
        """Each is a new account that cannot sign in, whose name no real one can have."""
        people, taken = sorted(self._archive.manifest.people.items()), set[str]()
        if len(people) > _MOST_PEOPLE:
            raise ValueError(f"there are more than {_MOST_PEOPLE:,}.")
        for batch in batched(people):
            accounts = []
            for _, written in batch:
                name = re.sub(r"[^\w.@+-]", "_", written.partition(" ")[0])[:_LONGEST_NAME]
                name = f"{name} {len(taken)}" if fold_name(name) in taken else name
                taken.add(fold_name(name))
                username = name + stand_in_ending(self._staging.project)
                accounts.append(User(username=username, folded_name=fold_name(username), is_active=False))
                accounts[-1].set_unusable_password()
            with filling(self._staging):
                self._ids.add(User, [old for old, _ in batch], [each.pk for each in User.objects.bulk_create(accounts)])

    def _add_table(self, model: type[models.Model]) -> None:
        fields = carried_fields(model)
        names = [field.name for field in fields]
        if model is Project:
            rows = [row for row, _ in islice(self._archive.rows(Project), 2)]
            if len(rows) != 1:
                raise ValueError("it must have one row.")
            Project.objects.filter(pk=self._staging.pk).update(**dict(zip(names[1:], rows[0][1:], strict=True)))
            self._ids.add(Project, rows[0][:1], [self._staging.pk])
            return
        for batch in in_batches(self._archive.rows(model), size_of=itemgetter(1)):
            self._progress(0.95 * self._done / max(self._archive.size, self._done + 1))
            columns: list[Any] = list(zip(*(row for row, _ in batch), strict=True))
            for at, field in enumerate(fields):
                if not _is_late(field):
                    columns[at] = self._stored(field, columns[at])
            with filling(self._staging):
                if not fields[0].is_relation:
                    old, columns[0] = columns[0], new_ids(model, len(batch))
                    self._ids.add(model, old, columns[0])
                for at, field in enumerate(fields):
                    if isinstance(field, models.ForeignKey) and is_late(field):
                        columns[at] = self._stored_late(field, columns[0], columns[at])
                insert_rows(model, names, zip(*columns, strict=True))
            self._done += len(batch)
        if rows_of(model, self._staging.project)[BATCH_ROWS:].exists():
            refresh_statistics(model)

    def _stored(self, field: "models.Field[Any, Any]", values: Any) -> Any:
        """One column, as the database takes it."""
        if isinstance(field, models.ForeignKey):
            may_be_empty = field is not owner_of(field.model)  # Or the row would belong to no project.
            return [None if old is None and may_be_empty else self._new_id(field, old) for old in values]
        if isinstance(field, models.JSONField):
            return [None if value is None else _json(value) for value in values]
        if isinstance(field, models.DateTimeField | models.UUIDField | CompressedTextField):
            prepared = {value: field.get_db_prep_save(value, connection) for value in set(values)}
            return [prepared[value] for value in values]
        at_rest = _AT_REST.get(f"{name_of(field.model)}.{field.name}")
        return [at_rest.get(value, value) for value in values] if at_rest else values

    def _stored_late(self, field: Reference, own: Any, values: Any) -> list[int | None]:
        """A row that goes with another comes after it. Any other such reference is filled in at the end."""
        if field.remote_field.on_delete is not models.CASCADE:
            pairs = zip(own, values, strict=True)
            self._late.setdefault(field, {}).update((pk, old) for pk, old in pairs if old is not None)
            return [None] * len(values)
        found = [None if old is None else self._new_id(field, old) for old in values]
        if any(earlier and earlier >= pk for pk, earlier in zip(own, found, strict=True)):
            raise ValueError(f"{field.name} must name an earlier row.")
        return found

    def _new_id(self, field: Reference, old: int | None) -> int:
        if new := self._ids.find(target_of(field), old):
            return new
        raise ValueError(f"{field.name} names a row that is not in the archive ({old}).")

    def _link_late(self) -> None:
        for field, links in self._late.items():
            found = {pk: self._new_id(field, old) for pk, old in links.items()}
            if target_of(field) is field.model:
                try:
                    TopologicalSorter({pk: [other] for pk, other in found.items()}).prepare()
                except CycleError:
                    raise ValueError(f"{field.name} goes round in a circle.") from None
            self._update(field.model, field.name, found.items())

    def _link_embedded(self) -> None:
        for model, name, relink in EMBEDDED:
            rows = rows_of(model, self._staging.project)
            for ids in batched(list(rows.values_list("pk", flat=True))):
                old = model._base_manager.filter(pk__in=ids).values_list("pk", name)
                try:
                    changes = [(pk, new) for pk, value in old if (new := relink(value, self._ids)) != value]
                except (TypeError, KeyError, AttributeError) as error:
                    raise damaged(f"{name_of(model)}, {name}", "it is not of the usual shape.") from error
                self._update(model, name, changes)

    def _update(self, model: type[models.Model], name: str, changes: Iterable[tuple[int, Any]]) -> None:
        for batch in batched(changes):
            self._progress(0.95)
            with filling(self._staging):
                for pk, value in batch:
                    model._base_manager.filter(pk=pk).update(**{name: value})


def _is_late(field: "models.Field[Any, Any]") -> bool:
    return isinstance(field, models.ForeignKey) and is_late(field)


def _check(project: Project) -> None:
    """What the pages take for granted, and no constraint says."""
    for item in project.items.select_related("version"):
        try:
            check_scale(item.min_score, item.max_score)
        except InputError as error:
            raise damaged(f"the item {item.key}", str(error)) from error
        if item.version and item.version.item_id != item.pk:
            raise damaged(f"the item {item.key}", "its rubric is another item's.")
    if lacking := Response.objects.filter(item__project=project, final=None).first():
        raise damaged(f"the response {lacking}", "it has no row in scoring.finalscore.")
