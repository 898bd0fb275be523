import socket
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from urllib.request import urlopen

import pytest
from click.testing import CliRunner

from mptsite.cli import main
from tests.servers import ROOT, clean_environment, studio


def query(folder, sql):
    with closing(sqlite3.connect(folder / "data" / "studio.sqlite3", timeout=30)) as database:
        return database.execute(sql).fetchall()


@pytest.mark.slow
def test_the_wheel_serves_the_demo_stops_cleanly_and_is_restored_from_a_backup_made_as_it_ran(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT],
        env=clean_environment(MPT_COMPILED="0"),  # Compiling takes minutes, and `.ci/run` tests that build.
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    installed, backup = {"PYTHONPATH": str(tmp_path / "installed")}, tmp_path / "backup.zip"

    with studio(tmp_path, "--demo", **installed) as first:
        for path in ("/healthz", "/sign-in/", "/static/studio.css"):
            with urlopen(first.url + path) as page:
                assert page.status == 200
        assert CliRunner().invoke(main, ["backup", str(backup), "--data-dir", str(tmp_path / "data")]).exit_code == 0
    assert first.process.returncode == 0
    assert (tmp_path / "data" / "first-password").stat().st_mode & 0o077 == 0
    assert query(tmp_path, "SELECT COUNT(DISTINCT item_id), COUNT(DISTINCT colour) FROM clustering_cluster") == [(6, 3)]
    assert query(tmp_path, "SELECT state FROM scoring_job WHERE state = 'running'") == []

    elsewhere = tmp_path / "elsewhere"
    assert CliRunner().invoke(main, ["restore", str(backup), "--data-dir", str(elsewhere / "data")]).exit_code == 0
    with studio(elsewhere, "--demo", "--no-worker", **installed) as second:
        assert second.password == first.password
    assert (elsewhere / "data" / "secret-key").read_text() == (tmp_path / "data" / "secret-key").read_text()
    for table in ("scoring_response", "scoring_rating", "scoring_machinescore", "clustering_member"):
        assert query(elsewhere, f"SELECT * FROM {table}") == query(tmp_path, f"SELECT * FROM {table}") != []


@pytest.mark.slow
def test_a_port_in_use_gets_a_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [
            sys.executable,
            "-m",
            "mptsite",
            "serve",
            "--port",
            str(taken.getsockname()[1]),
            "--data-dir",
            tmp_path,
        ]
        result = subprocess.run(command, cwd=ROOT, env=clean_environment(), capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert result.stderr.endswith("Choose another with --port.\n")
