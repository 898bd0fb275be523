"""What earlier releases stored opens whole. Each file in `releases/` is a backup that its release wrote."""

import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from mptsite.datadir import DATABASE
from mptsite.server.backups import restore_backup
from scoring.db.compression import decompressed
from tests.servers import ROOT, clean_environment

RELEASES = sorted(Path(__file__).with_name("releases").glob("*.zip"))
OPEN_EVERY_PAGE = """
from django.test import Client
from mptsite.server.migrate import upgraded_database
from scoring.models import Item
with upgraded_database():
    item, client = Item.objects.first(), Client(SERVER_NAME="localhost")
    client.force_login(item.project.memberships.get(role="owner").user)
    pages = [item.project, item, *item.drafts.all(), *item.clusters.filter(merged_into=None), *item.responses.all()[:5]]
    urls = [page.get_absolute_url() for page in pages]
    urls += [f"/items/{item.pk}/{page}" for page in ("responses/", "clusters/", "evaluation/1/", "scores.csv")]
    print({client.get(url).status_code for url in urls})
"""


def contents(database, like=None):
    """The rows of every table or, given other contents, of their tables and columns."""
    with closing(sqlite3.connect(database)) as connection:
        connection.create_function("as_text", 1, lambda cell: cell if isinstance(cell, str) else decompressed(cell))
        own = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'django_*'"
        tables = like or [
            name for (name,) in connection.execute(f"{own} AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'auth_*'")
        ]
        found = {}
        for table in tables:
            columns = like[table][0] if like else [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]
            names = ", ".join('as_text("explanation")' if name == "explanation" else f'"{name}"' for name in columns)
            found[table] = columns, connection.execute(f"SELECT {names} FROM {table} ORDER BY 1").fetchall()
        return found


def manage(folder, *arguments):
    environment = clean_environment(MPT_DATA_DIR=str(folder))
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, env=environment, capture_output=True, text=True)


def test_there_are_releases_to_open():
    assert len(RELEASES) >= 2


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
@pytest.mark.slow
def test_a_release_s_database_is_backed_up_migrated_and_opened(release, tmp_path):
    restore_backup(source=release, folder=tmp_path)
    before = contents(tmp_path / DATABASE)
    assert before["scoring_rating"][1]
    migrated = manage(tmp_path, "manage.py", "migrate", "--skip-checks")
    assert contents(tmp_path / DATABASE, like=before) == before, migrated.stderr
    backups = list(tmp_path.glob("backups/*.zip"))
    assert len(backups) == ("No migrations to apply" not in migrated.stdout)
    for backup in backups:
        with zipfile.ZipFile(backup) as packed:
            assert contents(packed.extract(DATABASE, tmp_path / "unpacked")) == before
    opened = manage(tmp_path, "manage.py", "shell", "--no-imports", "-c", OPEN_EVERY_PAGE)
    assert opened.stdout == "{200}\n", opened.stderr


@pytest.mark.slow
def test_a_later_release_s_database_is_refused(tmp_path):
    restore_backup(source=RELEASES[-1], folder=tmp_path)
    with closing(sqlite3.connect(tmp_path / DATABASE)) as database, database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('raters', '9999', '2030-01-01')")
    refused = manage(tmp_path, "-m", "mptsite", "worker")
    assert refused.returncode == 1
    assert refused.stderr[:36] == "Error: A later release has upgraded "
