"""Backups of an embedded install: a zip file of its database and its secrets."""

import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from mptsite.datadir import DATABASE, FIRST_PASSWORD, SECRET_KEY
from scoring.engine.errors import InputError

_SECRETS = (SECRET_KEY, FIRST_PASSWORD)


def write_backup(*, database: Path, folder: Path, target: Path) -> None:
    """Of one moment, while others go on writing. The target appears whole or not at all, for its owner alone."""
    if not database.is_file():
        raise InputError(f"There is no database in {folder}. Name the data folder with --data-dir.")
    if target.exists():
        raise InputError(f"{target} exists already. Choose another name.")
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {target.parent}.")
    with TemporaryDirectory(dir=target.parent) as scratch:
        snapshot, packed = Path(scratch, DATABASE), Path(scratch, "backup.zip")
        try:
            with closing(sqlite3.connect(database, timeout=60)) as source:
                source.execute("VACUUM INTO ?", [str(snapshot)])
        except sqlite3.Error as error:
            raise InputError(f"{database} could not be copied: {error}.") from error
        with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as backup:
            for path in (snapshot, *(folder / name for name in _SECRETS)):
                if path.exists():
                    backup.write(path, path.name)
        packed.chmod(0o600)
        packed.rename(target)


def restore_backup(*, source: Path, folder: Path) -> None:
    """Only into a folder with no database, so that nothing can be lost and no server can be using it."""
    if any(folder.glob(f"{DATABASE}*")):
        raise InputError(f"{folder} holds a database already. Move the folder away, or name a new one with --data-dir.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        try:
            with ZipFile(source) as backup:
                if backup.getinfo(DATABASE).file_size > shutil.disk_usage(folder).free:
                    raise InputError(f"The disk of {folder} has no room for the database.")
                names = [name for name in (*_SECRETS, DATABASE) if name in backup.namelist()]
                backup.extractall(scratch, names)
            with closing(sqlite3.connect(Path(scratch, DATABASE))) as database:
                database.execute("SELECT 1 FROM django_migrations")
        # RuntimeError is for a password, or another kind of compression.
        except (BadZipFile, KeyError, EOFError, RuntimeError, zlib.error, sqlite3.Error) as error:
            raise InputError(f"{source} is damaged, or was not made by mpt backup.") from error
        for name in names:
            Path(scratch, name).chmod(0o600)
            Path(scratch, name).replace(folder / name)
