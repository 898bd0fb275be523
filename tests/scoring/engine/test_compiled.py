"""Compiled code is used only while it fits the source, and an install does without it where it cannot be made."""

import pytest

import hatch_build
from scoring.engine.compiled import finder
from scoring.engine.compiled.finder import CHECKSUM_FILE, SHARED_LIBRARY, SUFFIX, CompiledFinder, source_checksum

MODULE = "scoring.engine.example"


@pytest.fixture
def engine(tmp_path):
    """A source folder with libraries that were made from it. They are empty files."""
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "limits.py").write_text("MOST = 1\n")
    (tmp_path / "libraries").mkdir()
    for name in (MODULE, SHARED_LIBRARY):
        (tmp_path / "libraries" / f"{name}{SUFFIX}").touch()
    (tmp_path / "libraries" / CHECKSUM_FILE).write_text(source_checksum(tmp_path))
    return tmp_path


def found(engine, name=MODULE):
    return CompiledFinder(engine / "libraries", engine).find_spec(name)


@pytest.fixture
def loadable(monkeypatch):
    monkeypatch.setattr(finder, "import_module", lambda name: finder)


def test_a_module_is_taken_from_its_library(engine, loadable):
    assert found(engine).origin == str(engine / "libraries" / f"{MODULE}{SUFFIX}")


def test_a_module_with_no_library_is_left_to_python(engine, loadable):
    assert found(engine, "scoring.engine.rubric") is None


@pytest.mark.parametrize(
    "change",
    [
        lambda engine: (engine / "rules" / "limits.py").write_text("MOST = 2\n"),
        lambda engine: (engine / "rules" / "limits.py").unlink(),
        lambda engine: (engine / "new.py").touch(),
        lambda engine: (engine / "libraries" / CHECKSUM_FILE).unlink(),
        lambda engine: (engine / "libraries" / f"{SHARED_LIBRARY}{SUFFIX}").unlink(),
    ],
)
def test_the_source_is_used_after_a_change_or_an_unfinished_build(engine, loadable, change):
    change(engine)
    assert found(engine) is None


def test_the_source_is_used_if_the_libraries_cannot_be_loaded(engine, monkeypatch):
    def refuse(name):
        raise ImportError("invalid ELF header")

    monkeypatch.setattr(finder, "import_module", refuse)
    assert found(engine) is None


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.delenv("MPT_COMPILED", raising=False)
    monkeypatch.setenv("CC", "no-such-compiler")
    monkeypatch.setattr(hatch_build, "_tell", print)
    hook = hatch_build.CompileHook(*[None] * 6)
    yield hook
    hook.finalize("standard", {}, "")


@pytest.mark.parametrize("reason", ["lacks a C compiler", "compiling failed"])
def test_a_wheel_is_plain_python_where_it_cannot_be_compiled(hook, monkeypatch, capsys, reason):
    if reason == "compiling failed":
        monkeypatch.setattr(hatch_build, "missing_tool", str)
        monkeypatch.setattr("sys.executable", "false")
    build_data = {"force_include": {}}
    hook.initialize("standard", build_data)
    assert build_data == {"force_include": {}}
    assert reason in capsys.readouterr().out


def test_an_install_can_insist_on_being_compiled(hook, monkeypatch):
    monkeypatch.setenv("MPT_COMPILED", "1")
    with pytest.raises(RuntimeError, match="lacks a C compiler"):
        hook.initialize("standard", {"force_include": {}})
