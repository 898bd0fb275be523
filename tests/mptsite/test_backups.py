import sqlite3
import zipfile
from contextlib import closing

import pytest
from click.testing import CliRunner

from mptsite.cli import main


def mpt(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments])


@pytest.fixture
def install(tmp_path):
    """With a row that is only in the write-ahead log, and a transaction under way."""
    folder = tmp_path / "data"
    folder.mkdir()
    (folder / "secret-key").write_text("key")
    with closing(sqlite3.connect(folder / "studio.sqlite3", isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        database.execute("CREATE TABLE django_migrations AS SELECT 'a' AS name")
        database.execute("BEGIN IMMEDIATE")
        database.execute("INSERT INTO django_migrations VALUES ('uncommitted')")
        yield folder


def test_a_backup_holds_what_was_committed_and_is_private(install, tmp_path):
    file, restored = tmp_path / "b.zip", tmp_path / "new" / "data"
    assert mpt("backup", file, "--data-dir", install).exit_code == 0
    assert mpt("restore", file, "--data-dir", restored).exit_code == 0
    assert sorted(path.name for path in restored.iterdir()) == ["secret-key", "studio.sqlite3"]
    assert [path for path in (file, restored, *restored.iterdir()) if path.stat().st_mode & 0o077] == []
    with closing(sqlite3.connect(restored / "studio.sqlite3")) as database:
        assert database.execute("SELECT * FROM django_migrations").fetchall() == [("a",)]


def test_a_reset_in_the_wrong_folder_makes_no_database(tmp_path):
    assert "holds no database" in mpt("reset", "admin", "--data-dir", tmp_path).output
    assert not list(tmp_path.iterdir())


def test_nothing_is_overwritten(install, tmp_path):
    file = tmp_path / "b.zip"
    mpt("backup", file, "--data-dir", install)
    assert "exists already" in mpt("backup", file, "--data-dir", install).stderr
    assert "holds a database already" in mpt("restore", file, "--data-dir", install).stderr


def test_a_backup_of_the_wrong_thing_is_refused(install, tmp_path, monkeypatch):
    assert "There is no database" in mpt("backup", tmp_path / "b.zip", "--data-dir", tmp_path / "typo").stderr
    monkeypatch.setenv("DATABASE_URL", "postgres://mpt@127.0.0.1:1/mpt")
    assert "pg_dump" in mpt("backup", tmp_path / "b.zip", "--data-dir", install).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data"]


@pytest.mark.parametrize("damage", ["cut short", "a byte changed", "a password", "another zip", "no database inside"])
def test_a_damaged_backup_restores_nothing(install, tmp_path, damage):
    file = tmp_path / "b.zip"
    mpt("backup", file, "--data-dir", install)
    content = file.read_bytes()
    if damage == "cut short":
        file.write_bytes(content[:-40])
    elif damage == "a byte changed":
        file.write_bytes(content[:90] + bytes([content[90] ^ 255]) + content[91:])
    elif damage == "a password":
        flags = content.index(b"PK\x01\x02") + 8
        file.write_bytes(content[:flags] + b"\x01" + content[flags + 1 :])
    else:
        with zipfile.ZipFile(file, "w") as other:
            other.writestr("notes.txt" if damage == "another zip" else "studio.sqlite3", "words " * 100)
    assert "is damaged, or was not made by mpt backup" in mpt("restore", file, "--data-dir", tmp_path / "new").stderr
    assert list((tmp_path / "new").iterdir()) == []
