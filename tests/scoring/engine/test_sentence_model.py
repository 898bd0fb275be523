import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import numpy as np
import pytest

from scoring.engine.sentence_model import files, model
from scoring.engine.sentence_model.model import DEFAULT_MODEL, SentenceModel, sentence_model, sentences


@pytest.fixture
def real():
    """The tests of links share it."""
    shared = sentence_model(DEFAULT_MODEL)
    assert shared.load(), shared.missing
    return shared


def test_a_translation_is_nearer_than_another_sentence(real):
    plant, planta, vinegar = real.embed(["The plant needs light.", "La planta necesita luz.", "Vinegar is an acid."])
    assert plant @ planta > 0.9
    assert plant @ vinegar < 0.3


def test_the_end_of_a_long_answer_is_read(real):
    start = "We put the samples into four cups and waited. " * 15
    marble, bird, wanted = real.embed([start + "The acid ate the marble.", start + "A bird sang.", "acid on marble"])
    assert marble @ wanted > bird @ wanted + 0.03


def test_any_text_gets_a_vector_of_length_one(real):
    assert np.linalg.norm(real.embed(["", " ", "\ud800", "\0"]), axis=1) == pytest.approx(1, abs=1e-5)


def test_an_onnx_model_loads_from_a_folder():
    folder = files.model_files("Xenova/all-MiniLM-L6-v2").config.parent
    lake, pond, tax = SentenceModel(str(folder)).embed_if_downloaded(["the lake", "a pond", "income tax"])
    assert lake @ pond > lake @ tax + 0.3


@pytest.mark.parametrize("names", [(), ("config.json", "tokenizer.json", "model.onnx")])
def test_an_empty_or_damaged_folder_is_named(tmp_path, names):
    for name in names:
        (tmp_path / name).write_text("damaged")
    broken = SentenceModel(str(tmp_path))
    assert broken.embed(["a"]) is None
    assert f'"{tmp_path}" cannot be loaded' in broken.missing


def test_a_hub_that_cannot_be_reached_is_asked_once_and_never_by_a_page(monkeypatch):
    asked = []

    def refuse(url, timeout):
        asked.append(url)
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", refuse)
    absent = SentenceModel("nobody/nothing")
    assert absent.embed_if_downloaded(["a"]) is None
    assert not asked
    assert [absent.embed(["a"]), absent.embed(["b"])] == [None, None]
    assert len(asked) == 1
    assert "cannot be reached" in absent.missing


def test_jobs_that_start_together_load_one_model(monkeypatch):
    loads = []

    def load(name):
        loads.append(name)
        time.sleep(0.05)
        return lambda text: np.ones(1)

    monkeypatch.setattr(model, "_encoder", load)
    with ThreadPoolExecutor() as pool:
        list(pool.map(SentenceModel("shared").embed, [["a"]] * 4))
    assert loads == ["shared"]


def test_a_model_that_is_turned_off_imports_none_of_its_libraries():
    program = f"import sys, {model.__name__} as m; m.sentence_model('none').embed(['a']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"onnxruntime", "tokenizers", "huggingface_hub"} & set(loaded)


def test_sentences_end_at_stops_and_lines_but_not_within_numbers():
    assert sentences("It is 2.5 m. Why?\n- salt\n...\n盐。水") == ["It is 2.5 m.", "Why?", "- salt", "盐。", "水"]


def test_a_page_is_told_what_is_wrong_with_a_folder(tmp_path):
    model = SentenceModel(str(tmp_path / "gone"))
    assert model.embed_if_downloaded(["salt"]) is None
    assert "is not a folder with" in model.missing
