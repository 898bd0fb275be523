"""Backups of an embedded install: a zip file of its database and its secrets."""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from mptsite.datadir import DATABASE, FIRST_PASSWORD, SECRET_KEY
from scoring.engine.errors import InputError
from scoring.engine.whole_files import whole_file

_SECRETS = (SECRET_KEY, FIRST_PASSWORD)
_SQLITE_HEADER = b"SQLite format 3\0"


def write_backup(*, database: Path, folder: Path, target: Path) -> None:
    """Of one moment, while others go on writing. The target appears whole or not at all, for its owner alone."""
    if not database.is_file():
        raise InputError(f"There is no database in {folder}. Name the data folder with --data-dir.")
    if target.exists():
        raise InputError(f"{target} exists already. Choose another name.")
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {target.parent}.")
    with (
        _snapshot(database, target.parent) as snapshot,
        whole_file(target, is_private=True) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as backup,
    ):
        with backup.open(DATABASE, "w", force_zip64=True) as entry:
            shutil.copyfileobj(snapshot, entry)
        for name in _SECRETS:
            if (folder / name).exists():
                backup.write(folder / name, name)


@contextmanager
def _snapshot(database: Path, folder: Path) -> Iterator[IO[bytes]]:
    """A copy that loses its name while it is still empty, so that a process that is killed leaves nothing of it."""
    descriptor, name = mkstemp(dir=folder, prefix=".mpt-", suffix=".part")
    try:
        with os.fdopen(descriptor, "rb") as file:
            with closing(sqlite3.connect(database, timeout=60)) as source, closing(sqlite3.connect(name)) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                with suppress(PermissionError):  # Windows deletes no file that is open.
                    Path(name).unlink()
                source.backup(copy)
            yield file
    except sqlite3.Error as error:
        raise InputError(f"{database} could not be copied to {folder}: {error}.") from error
    finally:
        Path(name).unlink(missing_ok=True)


def restore_backup(*, source: Path, folder: Path) -> None:
    """Only into a folder with no database, so that nothing can be lost and no server can be using it."""
    if any(folder.glob(f"{DATABASE}*")):
        raise InputError(f"{folder} holds a database already. Move the folder away, or name a new one with --data-dir.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with ZipFile(source) as backup:
            if backup.getinfo(DATABASE).file_size > shutil.disk_usage(folder).free:
                raise InputError(f"The disk of {folder} has no room for the database.")
            _unpack(backup, folder)
    # RuntimeError is for a password, or another kind of compression.
    except (BadZipFile, KeyError, EOFError, RuntimeError, zlib.error) as error:
        raise InputError(f"{source} is damaged, or was not made by mpt backup.") from error


def _unpack(backup: ZipFile, folder: Path) -> None:
    """Nothing appears until all has been read, and the database comes last. So a restore can always be run again."""
    secrets = {name: backup.read(name) for name in _SECRETS if name in backup.namelist()}
    with backup.open(DATABASE) as entry, whole_file(folder / DATABASE, is_private=True) as database:
        if entry.read(len(_SQLITE_HEADER)) != _SQLITE_HEADER:
            raise BadZipFile
        database.write(_SQLITE_HEADER)
        shutil.copyfileobj(entry, database)
        for name, secret in secrets.items():
            with whole_file(folder / name, is_private=True) as file:
                file.write(secret)
