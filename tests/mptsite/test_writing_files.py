"""No command loses its input, or leaves part of a file."""

import errno
import os
import resource
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import gettempdir

import pytest
from click.testing import CliRunner

from mptsite.cli import main
from scoring.engine.whole_files import whole_file
from tests.servers import ROOT, clean_environment
from tests.support import PIZZA, rows_of

TABLE = "item,response,score\n" + "a,it is 48,1\nb,no idea,0\n" * 100


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(TABLE)
    Path("titled.csv").write_text("Spring test\n" + TABLE)
    Path("in.jsonl").write_text('{"response": "48", "seconds": 12}\n')
    Path("items.csv").write_text("item,language,stimulus\na,en,it is 48\n")
    Path("rubric.json").write_text(PIZZA.to_json())
    Path("link.csv").symlink_to("in.csv")


def mpt(command):
    return CliRunner().invoke(main, command.split())


def mpt_process(command, *, before="", **options):
    code = f"{before}\nfrom mptsite.cli import main\nmain()"
    environment = clean_environment(PYTHONPATH=str(ROOT))
    return subprocess.run(
        [sys.executable, "-B", "-c", code, *command.split()], env=environment, capture_output=True, text=True, **options
    )


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "score rubric.json in.csv --item a -o in.csv",
        "score rubric.json in.csv --item a -o link.csv",
        "score rubric.json in.csv -o rubric.json",
        "score rubric.json titled.csv -o titled.csv",
        "score rubric.json in.jsonl -o in.jsonl",
        "score rubric.json in.xlsx -o in.xlsx",
        "learn in.csv --item a -o in.csv",
        "learn in.csv --item a --start rubric.json -o rubric.json",
        "rescue in.csv --item a --use-human-scores --tolerance 0.1 -o ./in.csv",
        "cluster titled.csv -o titled.csv",
        "link in.csv --items items.csv -o items.csv",
        "link in.jsonl -o in.jsonl",
    ],
)
def test_an_output_that_would_lose_an_input_is_refused(command):
    assert mpt("score rubric.json in.csv -o in.xlsx").exit_code == 0
    before = contents()
    assert "is also an input" in mpt(command).stderr
    assert contents() == before


@pytest.mark.slow
def test_a_file_that_is_standard_input_is_an_input_too():
    with Path("in.csv").open() as table:
        assert "is also an input" in mpt_process("score rubric.json - --item a -o in.csv", stdin=table).stderr


def test_columns_are_added_in_place_through_a_link_and_the_permissions_stay():
    Path("in.csv").chmod(0o640)
    assert mpt("score rubric.json in.csv -o link.csv").exit_code == 0
    assert [row["machine_score"] for row in rows_of(Path("in.csv").read_text())] == ["1", "0"] * 100
    assert Path("link.csv").is_symlink()
    assert stat.S_IMODE(Path("in.csv").stat().st_mode) == 0o640


@pytest.mark.parametrize("has_nameless_files", [True, False])
@pytest.mark.parametrize(
    "command",
    [
        "score rubric.json in.csv -o in.csv",
        "cluster in.csv -o in.csv",
        "link in.csv --model none -o new.csv",
        "rescue in.csv --item a --use-human-scores --tolerance 0.1 -o rubric.json",
    ],
)
def test_a_full_disk_leaves_every_file_as_it_was(command, has_nameless_files, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)
    if not has_nameless_files:
        monkeypatch.setattr(os, "O_TMPFILE", 0, raising=False)  # The system then refuses, as some file systems do.
    before = contents()
    assert f"{command.split()[-1]}: No space left on device" in mpt(command).stderr
    assert contents() == before


def test_a_workbook_that_has_no_room_gets_a_message(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("xlsxwriter.workbook.ZipFile.write", refuse)
    message = mpt("score rubric.json in.csv -o out.xlsx").stderr
    assert f"a temporary file in {gettempdir()} for out.xlsx: No space left on device" in message
    assert not Path("out.xlsx").exists()


def test_a_write_that_the_system_cuts_short_leaves_the_older_file():
    before = contents()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError, match="too large"), whole_file(Path("in.csv")) as file:  # noqa: PT012
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            file.write(b"x" * 100_000)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents() == before


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.jsonl"])
def test_a_file_that_is_too_large_is_named_with_the_cause(output):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        result = mpt(f"score rubric.json in.csv -o {output}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert f" {output}: File too large." in result.stderr


@pytest.mark.parametrize("has_nameless_files", [True, False])
def test_a_bad_last_row_leaves_nothing_of_what_was_written_before_it(has_nameless_files, monkeypatch):
    if not has_nameless_files:
        monkeypatch.setattr(os, "O_TMPFILE", 0, raising=False)
    Path("bad.csv").write_text("item,response\n" + "a,it is 48\n" * 5000 + "a,one,too many\n")
    before = contents()
    assert "Row 5002" in mpt("convert bad.csv -o in.csv").stderr
    assert contents() == before


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert mpt("score rubric.json in.jsonl -o pipe").exit_code == 0
        assert reader.read().startswith(b'"response",')


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can name a file after it is written.")
@pytest.mark.parametrize("command", ["backup new.zip --data-dir data", "restore old.zip --data-dir restored"])
def test_a_killed_backup_or_restore_leaves_no_copy_of_the_database(command):
    Path("data").mkdir()
    with closing(sqlite3.connect("data/studio.sqlite3")) as database:
        database.execute("CREATE TABLE django_migrations AS SELECT 'what a student wrote' AS name")
    assert mpt("backup old.zip --data-dir data").exit_code == 0
    before = contents()
    killed_once_copied = (
        "import os, shutil\n"
        "copy = shutil.copyfileobj\n"
        "shutil.copyfileobj = lambda *files: (copy(*files), os.kill(os.getpid(), 9))"
    )
    assert mpt_process(command, before=killed_once_copied).returncode == -9
    assert contents() == before
    assert mpt(command).exit_code == 0
