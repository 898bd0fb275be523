"""`link`, `rescue` and `stress` write the same with several cores as with one."""

import pickle
from pathlib import Path
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from authoring.engine.stress import chance
from clustering.engine import many_items
from mptsite.cli import main
from scoring.engine.sentence_model import model
from scoring.jobs import cores
from tests.support import PIZZA

WORDS = ["ice", "melts", "likely", "unlikely", "48", "2 x 16", "not", "is", "it", "the water"]


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = Random(0)
    texts = [" ".join(random.choices(WORDS, k=3)) for _ in range(90)]
    rows = [f"{'ab'[at % 2]},{text},{int(('48' in text) != (at % 7 == 0))}" for at, text in enumerate(texts * 2)]
    Path("in.csv").write_text("\n".join(["item,response,score", *rows]))
    Path("rubric.json").write_text(PIZZA.to_json())


def copied(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize(
    ("command", "large"),
    [
        ("link in.csv", 1),
        ("link in.csv", 1000),
        ("rescue in.csv --item a --use-human-scores --sweep 0.2", 1),
        ("stress rubric.json in.csv --item a", 1),
    ],
)
def test_work_that_is_sent_to_other_processes_gives_the_same_output(command, large, monkeypatch):
    alone = CliRunner().invoke(main, [*command.split(), "--jobs", "1"], catch_exceptions=False)
    pools = []

    def as_a_pool(work, batches, processes):
        """Real processes take a second to start, and have their own tests."""
        pools.append(processes)
        return map(copied, map(copied(work), map(copied, batches)))

    monkeypatch.setattr(cores, "_map_in_pool", as_a_pool)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(cores, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(cores, "_SECONDS_FOR_A_PROCESS", 1e-9)
    monkeypatch.setattr(many_items, "_RESPONSES_FOR_A_PROCESS", 1)
    monkeypatch.setattr(many_items, "_LARGE", large)
    monkeypatch.setattr(chance, "_BATCH", 4)
    shared = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert set(pools) == {2}
    assert alone.exit_code == 0
    assert (shared.stdout, shared.stderr) == (alone.stdout, alone.stderr)


def test_threads_give_each_text_its_own_vector_and_encode_it_once(monkeypatch):
    encoded = []
    monkeypatch.setattr(model, "_encoder", lambda _: lambda text: encoded.append(text) or np.array([int(text)]))
    chosen = model.SentenceModel("numbers")
    chosen.embed(["3"])
    assert chosen.embed([str(number) for number in range(40)] * 2, cores=2).ravel().tolist() == [*range(40)] * 2
    assert sorted(map(int, encoded)) == list(range(40))
