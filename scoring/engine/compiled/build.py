"""Compiles the engine. Run it as a program, with the packages of requirements-compile.txt installed.

It takes the folder to fill. Without one it fills the folder that this copy of the engine imports from.
"""

import os
import shutil
import sys
import sysconfig
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring.engine.compiled.finder import CHECKSUM_FILE, ENGINE, GROUP, LIBRARIES, SUFFIX, source_checksum

# Compiled code has no recursion limit. So most of `markup` stays Python: its trees, unlike a `Node`, may be any depth.
_COMPILED = (
    "reading/**/*.py",
    "rules/**/*.py",
    "markup/islands.py",
    "markup/plain.py",
    "markup/seen.py",
    "markup/strikes.py",
    "explanation.py",
    "remarks.py",
    "review_flags.py",
    "scorer.py",
    "spreadsheet_damage.py",
    "trait_results.py",
    "word_order/judge.py",
    "word_order/topic.py",
    "word_order/words.py",
    "word_lists.py",
)
_LEFT_OUT = ("__init__.py", "language.py", "number_words.py", "patterns.py")
"""These have nothing to gain, or spend their time in other libraries."""
_DIRECT_CALLS = ("-fvisibility=hidden", "-fno-plt")
"""Without these, GCC and Clang send every call from one function to another through a table."""
_MYPY_OPTIONS = (
    "--config-file=",
    # The same code must come out whatever else is installed.
    "--no-site-packages",
    "--ignore-missing-imports",
    "--follow-imports=silent",
    # Compiled, a line that mypy wrongly takes for unreachable raises an error.
    "--warn-unreachable",
)


def missing_tool() -> str:
    """What this computer lacks to compile, as far as can be told without trying. Empty if it lacks nothing."""
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "").split()  # Windows names none.
    if compiler and not shutil.which(compiler[0]):
        return "a C compiler"
    return "" if Path(sysconfig.get_path("include"), "Python.h").exists() else "Python's C headers"


def build(libraries: Path) -> None:
    """Fills the folder, in place of anything that it held. The source may change meanwhile, since a copy is built."""
    with TemporaryDirectory(prefix="mpt-compile-") as scratch, chdir(scratch):
        engine, made = Path("scoring", "engine"), Path("made")
        shutil.copytree(ENGINE, engine, ignore=shutil.ignore_patterns("__pycache__", LIBRARIES.name))
        shutil.copy(ENGINE.parent / "__init__.py", engine.parent)
        _compile([path for pattern in _COMPILED for path in engine.glob(pattern) if path.name not in _LEFT_OUT], made)
        shutil.rmtree(libraries, ignore_errors=True)
        libraries.mkdir(parents=True)
        for library in made.rglob(f"*{SUFFIX}"):
            shutil.copy(library, libraries / ".".join(library.relative_to(made).parts))
        # Last of all, since nothing is imported without it.
        (libraries / CHECKSUM_FILE).write_text(source_checksum(engine))


def _compile(modules: list[Path], folder: Path) -> None:
    from mypyc.build import mypycify
    from setuptools import setup

    extensions = mypycify(
        [*_MYPY_OPTIONS, *sorted(map(str, modules))],
        opt_level=os.environ.get("MYPYC_OPT_LEVEL", "2"),  # The third takes much longer to build.
        debug_level="0",
        group_name=GROUP,
    )
    for extension in extensions:  # A new compiler's warnings are no reason to go without.
        flags = [flag for flag in extension.extra_compile_args if flag != "-Werror"]
        extension.extra_compile_args = flags if os.name == "nt" else [*flags, *_DIRECT_CALLS]
    arguments = ["--quiet", "build_ext", "--build-lib", str(folder), "--parallel", "2"]
    setup(name=GROUP, packages=[], ext_modules=extensions, script_args=arguments)


if __name__ == "__main__":
    build(Path(sys.argv[1]).resolve() if sys.argv[1:] else LIBRARIES)
