"""The ways to install and start the server on other machines."""

import re
import shutil
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest
import yaml
from django.conf import settings

from mptsite.server import worker
from tests.servers import ROOT


def test_compose_passes_on_every_documented_setting():
    docs = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    documented = set(re.findall(r"^\| `(MPT_[A-Z_]+)` \|", docs, re.MULTILINE)) - {"MPT_DATA_DIR"}
    assert len(documented) > 10
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    for service in ("web", "worker"):
        environment = services[service]["environment"]
        passed_on = {name for name, value in environment.items() if value is None or f"${{{name}" in value}
        assert documented <= passed_on


def wheel_settings():
    return tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]


def test_the_wheel_has_every_app():
    assert set(settings.MPT_APPS) <= set(wheel_settings()["packages"])


def test_the_image_is_given_all_that_goes_into_the_wheel():
    wheel = wheel_settings()
    given = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert {*wheel["packages"], *wheel["force-include"]} <= set(given)


def add_python(folder, name, version):
    """A program that runs `-c` as that version of Python would, and says that it has pip."""
    folder.mkdir(parents=True, exist_ok=True)
    pretend = f"import sys, sysconfig; sysconfig.get_config_vars(); sys.version_info = {version}; exec(sys.argv[1])"
    (folder / name).write_text(f'#!/bin/sh\n[ "$1" = -m ] || exec {sys.executable} -S -c "{pretend}" "$2"\n')
    (folder / name).chmod(0o755)


def call_script(folder, command):
    for tool in ("dirname", "ls"):
        (folder / "bin" / tool).symlink_to(shutil.which(tool))
    script = ["/bin/sh", "-euc", f". {ROOT}/scripts/_environment; {command}", folder / "bin" / "run"]
    return subprocess.run(script, env={"PATH": str(folder / "bin")}, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("installed", "chosen"),
    [
        ({"python3": (3, 99), "python3.12": (3, 12)}, "python3.12"),
        ({"python3": (3, 9), "python3.13": (3, 13)}, "python3.13"),
        ({"python3": (3, 11), "python3.14": (3, 14)}, "python3"),
        ({"python3": (3, 99)}, "python3"),
        ({"python3": (3, 9)}, ""),
    ],
)
def test_the_scripts_prefer_a_python_that_has_wheels(tmp_path, installed, chosen):
    for name, version in installed.items():
        add_python(tmp_path / "bin", name, version)
    assert call_script(tmp_path, "find_python").stdout.strip() == chosen


@pytest.mark.parametrize("has_installed", [False, True])
def test_an_environment_whose_python_could_not_install_is_made_again(tmp_path, has_installed):
    add_python(tmp_path / "bin", "python3.12", (3, 12))
    add_python(tmp_path / ".venv" / "bin", "python", (3, 99))
    if has_installed:
        (tmp_path / ".venv" / "installed-run").touch()
    assert (call_script(tmp_path, "is_environment_usable").returncode == 0) is has_installed


def test_on_windows_a_worker_watches_its_parent_without_waiting_in_a_read(monkeypatch):
    looks = []

    def peek(handle):
        looks.append(handle)
        if len(looks) == 2:
            raise BrokenPipeError

    monkeypatch.setitem(sys.modules, "_winapi", SimpleNamespace(PeekNamedPipe=peek))
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=lambda _: "handle"))
    monkeypatch.setattr(worker, "sys", SimpleNamespace(platform="win32"))
    worker.wait_until_closed(0)
    assert looks == ["handle", "handle"]
