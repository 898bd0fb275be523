"""Puts the compiled scoring engine into the wheel, wherever it can be built. See docs/operations.md."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
sys.path.insert(0, str(ROOT))

from scoring.engine.compiled.build import missing_tool  # noqa: E402
from scoring.engine.compiled.finder import LIBRARIES, is_turned_off  # noqa: E402


class CompileHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        if is_turned_off() or missing_tool():
            return []
        lines = (ROOT / "requirements-compile.txt").read_text().splitlines()
        return [line for line in lines if not line.startswith("#")]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory(prefix="mpt-libraries-")
        if version == "editable" or is_turned_off():
            return
        if failure := _compile_into(self._scratch.name):
            if os.environ.get("MPT_COMPILED") == "1":
                raise RuntimeError(f"The scoring engine is not compiled: {failure}.")
            _tell(f"MPT Studio is installed as plain Python, which scores more slowly: {failure}.")
            return
        build_data["force_include"][self._scratch.name] = LIBRARIES.relative_to(ROOT).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def _compile_into(folder: str) -> str:
    """Gives the reason if it fails."""
    if missing := missing_tool():
        return f"this computer lacks {missing}"
    _tell("Compiling MPT Studio's scoring engine, which takes a few minutes. Set MPT_COMPILED=0 to go without.")
    builder = subprocess.run([sys.executable, "-m", "scoring.engine.compiled.build", folder], cwd=ROOT)
    return "compiling failed, and `pip install --verbose` shows why" if builder.returncode else ""


def _tell(message: str) -> None:
    """pip hides what a build prints, so this writes to the terminal itself if there is one."""
    with suppress(OSError), Path("CON" if os.name == "nt" else "/dev/tty").open("w") as terminal:
        print(f"\n{message}", file=terminal)
        return
    print(message, file=sys.stderr)
