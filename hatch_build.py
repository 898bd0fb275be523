"""Compiles the scoring engine into the wheel with mypyc, if asked to. pyproject.toml names the modules.

hatch-mypyc builds inside the checkout, where its libraries would shadow the sources. This builds in a copy.
"""

import os
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_MYPY_OPTIONS = (
    "--config-file=",
    # The same code must come out whatever else is installed.
    "--no-site-packages",
    "--ignore-missing-imports",
    "--follow-imports=silent",
    # Compiled, a line that mypy wrongly takes for unreachable raises an error.
    "--warn-unreachable",
)


class CompileHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory(prefix="mpt-compile-")
        if version == "editable":
            return
        copy = Path(self._scratch.name)
        shutil.copytree(Path(self.root, "scoring"), copy / "scoring")
        modules = sorted(
            str(path.relative_to(copy))
            for pattern in self.config["compile"]
            for path in copy.glob(pattern)
            if path.name not in self.config["leave"]
        )
        environment = {"MYPYC_OPT_LEVEL": "2", "MYPYC_DEBUG_LEVEL": "0", **os.environ}
        subprocess.run([sys.executable, "-m", "mypyc", *_MYPY_OPTIONS, *modules], cwd=copy, env=environment, check=True)
        suffix = EXTENSION_SUFFIXES[0]
        for library in (*copy.glob(f"*{suffix}"), *copy.glob(f"scoring/**/*{suffix}")):
            build_data["force_include"][str(library)] = library.relative_to(copy).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
