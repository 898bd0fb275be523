"""Imports compiled modules in place of their source, but only if they were made from that very source."""

import os
import sys
import zlib
from functools import cached_property
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

ENGINE = Path(__file__).parent.parent
LIBRARIES = ENGINE / "compiled" / "libraries"
"""It has a file for each module, under the module's full name, and the checksum of their source."""
CHECKSUM_FILE = "checksum.txt"
GROUP = "mpt_engine"
SHARED_LIBRARY = f"{GROUP}__mypyc"
"""It holds all the code. The modules' own files only point to it."""
SUFFIX = EXTENSION_SUFFIXES[0]


def is_turned_off() -> bool:
    """Whether the environment asks for plain Python."""
    return os.environ.get("MPT_COMPILED") == "0"


def source_checksum(engine: Path) -> str:
    """Of every module, since compiled code also relies on the constants and types of those that stay Python."""
    checksum = 0
    for folder, subfolders, names in os.walk(engine):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        for name in sorted(name for name in names if name.endswith(".py")):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 (every command waits for this)
                checksum = zlib.crc32(name.encode() + file.read(), checksum)
    return f"{checksum:08x}"


def is_current(libraries: Path = LIBRARIES, engine: Path = ENGINE) -> bool:
    """Whether there are libraries that were made from the source as it is now, for this version of Python."""
    try:
        is_there = (libraries / f"{SHARED_LIBRARY}{SUFFIX}").exists()
        return is_there and (libraries / CHECKSUM_FILE).read_text() == source_checksum(engine)
    except OSError:
        return False


class CompiledFinder:
    """A finder for `sys.meta_path`. It decides once, since compiled modules and plain ones cannot be mixed."""

    def __init__(self, libraries: Path = LIBRARIES, engine: Path = ENGINE) -> None:
        self._libraries = libraries
        self._engine = engine
        self._modules = {path.name.removesuffix(SUFFIX) for path in libraries.glob(f"*{SUFFIX}")}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Where a module's library is, or None to leave the module to Python's own finders."""
        if name in self._modules and (name == SHARED_LIBRARY or self._is_usable):
            return spec_from_file_location(name, self._libraries / f"{name}{SUFFIX}")
        return None

    @cached_property
    def _is_usable(self) -> bool:
        try:
            return is_current(self._libraries, self._engine) and bool(import_module(SHARED_LIBRARY))
        except ImportError:  # As when it was built on another kind of system.
            return False


def is_in_use() -> bool:
    """Whether this process runs the compiled engine."""
    return str(import_module("scoring.engine.scorer").__file__).endswith(SUFFIX)


def prefer_compiled() -> None:
    """Call it before any module of the engine is imported."""
    if LIBRARIES.is_dir() and not is_turned_off():
        sys.meta_path.insert(0, CompiledFinder())
