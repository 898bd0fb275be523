import pytest
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from scoring.engine import word_list_files

WORDS = {"c 3": "cat cow"}


@pytest.fixture
def unpackings(tmp_path, monkeypatch):
    """The name of each list that is unpacked."""
    names = []
    monkeypatch.setattr(word_list_files, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr(word_list_files, "_unpacked", lambda name: names.append(name) or WORDS)
    return names


def load_as_a_new_process():
    return word_list_files.word_list.__wrapped__("en")


def test_the_languages_are_those_of_the_library():
    assert word_list_files.list_names() == SUPPORTED_LANGUAGES


def test_a_list_is_unpacked_once(unpackings):
    assert [load_as_a_new_process(), load_as_a_new_process()] == [WORDS, WORDS]
    assert unpackings == ["en"]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda kept: kept[:-9], lambda kept: kept.replace(b"cow", b"caw")])
def test_a_damaged_cache_is_made_again(unpackings, tmp_path, damage):
    load_as_a_new_process()
    [file] = (tmp_path / "cache").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [load_as_a_new_process(), load_as_a_new_process()] == [WORDS, WORDS]
    assert unpackings == ["en", "en"]


def test_a_cache_that_cannot_be_written_costs_only_time(unpackings, tmp_path):
    (tmp_path / "cache").write_text("A file stands where the folder would.")
    assert load_as_a_new_process() == WORDS
