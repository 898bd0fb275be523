"""Writes a file so that it appears whole or not at all."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


def is_replaceable(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, is not."""
    return path.is_file() or not path.exists()


@contextmanager
def whole_file(path: Path, *, is_private: bool = False) -> Iterator[IO[bytes]]:
    """Gives a file to write, which replaces any at `path` once the block has ended well and all of it is on the disk.

    It has the permissions of the file that it replaces. On Linux, a process that is killed leaves none of it behind.
    """
    if not is_replaceable(path):
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()  # A symbolic link stays a link.
    draft = target.with_name(f".mpt-{secrets.token_hex(8)}.part")
    try:
        with _open_draft(draft, 0o600 if is_private or target.exists() else 0o666) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if not draft.exists():
                _give_name(file, draft)
        if target.exists() and not is_private:
            _copy_permissions(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def _open_draft(draft: Path, mode: int) -> IO[bytes]:
    """Where the system can name an open file later, it has no name for now."""
    if hasattr(os, "O_TMPFILE") and Path("/proc/self/fd").is_dir():
        with suppress(OSError):  # Not every file system has them.
            return os.fdopen(os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, mode), "wb")
    return open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))


def _give_name(file: IO[bytes], name: Path) -> None:
    # Python follows the link only if it is given a folder's descriptor, which a path from the root leaves unused.
    os.link(f"/proc/self/fd/{file.fileno()}", name, src_dir_fd=file.fileno())


def _copy_permissions(source: Path, target: Path) -> None:
    status = source.stat()
    with suppress(OSError, AttributeError):  # Only root may give a file away, and Windows has no such call.
        shutil.chown(target, group=status.st_gid)
        shutil.chown(target, user=status.st_uid)
    with suppress(OSError):  # Some file systems keep no permissions.
        target.chmod(stat.S_IMODE(status.st_mode))
