import socket
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from urllib.request import urlopen

from tests.servers import ROOT, clean_environment, studio, wait_until


def query(folder, sql):
    with closing(sqlite3.connect(folder / "data" / "studio.sqlite3", timeout=30)) as database:
        return database.execute(sql).fetchall()


def test_the_wheel_serves_the_demo_stops_cleanly_and_keeps_its_data(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    installed = {"PYTHONPATH": str(tmp_path / "installed")}

    with studio(tmp_path, "--demo", **installed) as first:
        for path in ("/healthz", "/sign-in/", "/static/studio.css"):
            with urlopen(first.url + path) as page:
                assert page.status == 200
        wait_until(lambda: query(tmp_path, "SELECT 1 FROM scoring_job WHERE kind = 'learn' AND state = 'done'"), 120)
    assert first.process.returncode == 0
    assert (tmp_path / "data" / "first-password").stat().st_mode & 0o077 == 0
    colours = query(tmp_path, "SELECT DISTINCT item_id, colour FROM clustering_cluster")
    assert len(colours) == 3 * 3

    key = (tmp_path / "data" / "secret-key").read_text()
    with studio(tmp_path, "--demo", **installed) as second:
        assert second.password == first.password
    assert (tmp_path / "data" / "secret-key").read_text() == key
    assert query(tmp_path, "SELECT COUNT(*) FROM scoring_response") == [(1500,)]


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
