"""The folder that holds an install's database, broker and generated secrets."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

VARIABLE = "MPT_DATA_DIR"
DEFAULT = "mpt-data"
DATABASE, SECRET_KEY, FIRST_PASSWORD = "studio.sqlite3", "secret-key", "first-password"
"""The files that a backup holds."""


def data_dir() -> Path:
    folder = Path(os.environ.get(VARIABLE) or DEFAULT).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def kept_secret(name: str, *, random_bytes: int) -> str:
    """Made on first use, in a file that only its owner can read."""
    path = data_dir() / name
    if not path.exists():
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(random_bytes), file=draft, flush=True)
            # A link fails if the name is taken, so processes that start together end up with one secret.
            path.hardlink_to(draft.name)
    return path.read_text().strip()
