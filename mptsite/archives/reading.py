"""Opens an archive, and gives its rows checked and brought up to the present format."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import GenericAlias
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.conf import settings
from django.db.models import Field, Model
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from mptsite.archives import contents
from mptsite.archives.contents import MANIFEST, Manifest, carried_fields, carried_models, name_of
from mptsite.archives.shapes import shape_of
from scoring.engine.errors import InputError
from scoring.engine.text import shortened, written_size

_LONGEST_LINE = 64_000_000
_LONGEST_MANIFEST = 2_000_000
_NO_ARCHIVE = "This is not a project's archive from MPT Studio, or it is damaged."
_TOO_NEW = "The archive is from a later release of MPT Studio. Upgrade this one to open it."


def damaged(where: str, reason: str) -> InputError:
    return InputError(f"The archive is damaged, at {where}: {shortened(reason, 300)}")


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (BadZipFile, zlib.error, KeyError, EOFError, OSError, ValueError, RuntimeError) as error:
        raise InputError(_NO_ARCHIVE) from error


class Archive:
    """Opening one reads its manifest alone, so what is too large or too new is refused at once."""

    def __init__(self, file: IO[bytes]) -> None:
        with _unpacking():
            self._zip = ZipFile(file)
            # `ZipFile` gives no more of a deflated part than the size that it states.
            if any(part.compress_type not in (ZIP_DEFLATED, ZIP_STORED) for part in self._zip.infolist()):
                raise InputError(_NO_ARCHIVE)
            if sum(part.file_size for part in self._zip.infolist()) > (limit := settings.MPT_MAX_UPLOAD_BYTES):
                raise InputError(
                    f"The archive unpacks to more than {written_size(limit)}, which is this server's limit. "
                    "Whoever runs it can raise MPT_MAX_UPLOAD_MB."
                )
            # A browser may unpack what it downloads, and zipped again, it all lies in a folder.
            manifest = min((name for name in self._zip.namelist() if f"/{name}".endswith(f"/{MANIFEST}")), key=len)
            self._folder = manifest.removesuffix(MANIFEST)
            with self._zip.open(manifest) as part:
                stated = json.loads(part.read(_LONGEST_MANIFEST))
            if isinstance(stated, dict) and isinstance(stated["format"], int) and stated["format"] > contents.FORMAT:
                raise InputError(_TOO_NEW)
            self.manifest = Manifest.model_validate(stated)
            self._upgrades = [contents.UPGRADES[number] for number in range(self.manifest.format, contents.FORMAT)]
        self._tables = {name: name for name in self.manifest.tables}
        for upgrade in self._upgrades:
            self._tables = {new: own for old, own in self._tables.items() if (new := upgrade.tables.get(old, old))}
        if unknown := self._tables.keys() - set(map(name_of, carried_models())):
            raise InputError(f"{_TOO_NEW} This one does not know: {shortened(', '.join(sorted(unknown)), 200)}.")
        self.size = sum(self.manifest.tables[name].rows for name in self._tables.values())

    def rows(self, model: type[Model]) -> Iterator[tuple[list[Any], int]]:
        """Each as its `carried_fields`, with its length in bytes. A model that is newer than the archive has none."""
        if not (table := self._tables.get(name_of(model))):
            return
        entry, fields, number = self.manifest.tables[table], carried_fields(model), 0
        is_present = not self._upgrades and entry.fields == [field.name for field in fields]
        shape = TypeAdapter[Any](cast(Any, GenericAlias(tuple, tuple(map(shape_of, fields)))))
        with _unpacking(), self._zip.open(f"{self._folder}{table}.jsonl") as part:
            for number, line in enumerate(iter(lambda: part.readline(_LONGEST_LINE), b""), 1):
                try:
                    row = shape.validate_json(line if is_present else self._upgraded(table, line, fields), strict=True)
                except ValidationError as error:
                    place, reason = error.errors()[0]["loc"], error.errors()[0]["msg"]
                    name = f", {fields[place[0]].name}" if place and isinstance(place[0], int) else ""
                    raise damaged(f"{table}, line {number}{name}", reason) from error
                yield list(row), len(line)
        if number != entry.rows:
            raise damaged(table, f"it has {number:,} rows, and should have {entry.rows:,}.")

    def _upgraded(self, table: str, line: bytes, fields: list["Field[Any, Any]"]) -> bytes:
        """A field that is newer than the archive gets its default."""
        values = json.loads(line)
        row = dict(zip(self.manifest.tables[table].fields, values if isinstance(values, list) else (), strict=True))
        for upgrade in self._upgrades:
            table = upgrade.tables.get(table) or table
            row = upgrade.row(table, row)
        present = [row.pop(field.name) if field.name in row else field.get_default() for field in fields]
        if row:
            raise InputError(f"{_TOO_NEW} This one does not know: {shortened(', '.join(row), 200)}, in {table}.")
        return to_json(present)
