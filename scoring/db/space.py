"""Tells a full disk from other failures, so that people can be told what to do about it."""

import errno
import shutil
import sqlite3
from pathlib import Path
from tempfile import gettempdir

from django.db import connection

DISK_IS_FULL = (
    "The server's disk is full, so this could not be stored. What was stored before is safe. "
    "Ask whoever runs the server to make room, and then try again."
)
_FEWEST_FREE_BYTES = 1_000_000
_POSTGRESQL_DISK_FULL = "53100"


def is_disk_full() -> bool:
    """Whether this machine has no room left for its SQLite database, or for temporary files such as uploads."""
    try:
        folders = [Path(gettempdir())]
    except FileNotFoundError:  # Python could write in none of the folders that it tried.
        return True
    if connection.vendor == "sqlite":
        folders.append(Path(connection.settings_dict["NAME"]).parent)
    return any(shutil.disk_usage(folder).free < _FEWEST_FREE_BYTES for folder in folders)


def is_from_full_disk(error: BaseException | None) -> bool:
    """Whether the error, or one that led to it, came of a lack of room."""
    while error is not None:
        if _says_disk_is_full(error):
            return True
        error = error.__cause__ or error.__context__
    return False


def _says_disk_is_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if isinstance(error, sqlite3.OperationalError):
        # Where it cannot make or grow the files beside the database, SQLite reports only that it failed.
        name = getattr(error, "sqlite_errorname", "")
        return name == "SQLITE_FULL" or (name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")) and is_disk_full())
    return getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL
