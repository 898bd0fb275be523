"""Streams a project's archive."""

import io
from collections.abc import Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.utils import timezone
from pydantic_core import to_json

from mptsite.archives.contents import (
    FORMAT,
    MANIFEST,
    Manifest,
    MemberEntry,
    TableEntry,
    carried_fields,
    carried_models,
    name_of,
)
from scoring.db.bulk import batched
from scoring.db.queries import snapshot
from scoring.models import Project, User
from scoring.projects.owned_rows import rows_of


class _Pipe(io.RawIOBase):
    """It cannot seek, so `ZipFile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def drained(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken


def archive_chunks(project: Project) -> Iterator[bytes]:
    """The project as it stood at one moment, while people go on working in it."""
    pipe, tables, people = _Pipe(), {}, set[int]()
    with snapshot(), ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for model in carried_models():
            fields = carried_fields(model)
            entry = tables[name_of(model)] = TableEntry(fields=[field.name for field in fields], rows=0)
            of_people = [at for at, field in enumerate(fields) if field.related_model is User]
            rows = rows_of(model, project).order_by(fields[0].attname).values_list(*entry.fields)
            with archive.open(f"{name_of(model)}.jsonl", "w", force_zip64=True) as file:
                for batch in batched(rows.iterator()):
                    file.write(b"\n".join(map(to_json, batch)) + b"\n")
                    people.update(row[at] for row in batch for at in of_people)
                    entry.rows += len(batch)
                    yield pipe.drained()
        members = project.memberships.order_by("pk").values_list("user__username", "role", "languages")
        manifest = Manifest(
            format=FORMAT,
            made_at=timezone.now(),
            people=dict(User.objects.filter(pk__in=filter(None, people)).values_list("pk", "username")),
            members=[MemberEntry(username=name, role=role, languages=languages) for name, role, languages in members],
            tables=tables,
        )
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    yield pipe.drained()
