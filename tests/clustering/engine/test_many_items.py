"""Several cores give the clusters and colours that one does."""

from random import Random

import numpy as np
import pytest

from clustering.engine import lcs, likeness, many_items
from clustering.engine.context import ItemContext
from clustering.engine.many_items import ItemInput, cluster_items
from clustering.engine.review import ClusterInput, cluster
from scoring.jobs import cores

WORDS = ["ice", "melts", "water", "warm", "room", "cold", "heat", "moves", "the"]


def item_of(seed, context=None):
    random = Random(seed)
    texts = [" ".join(random.choices(WORDS, k=4)) for _ in range(60)]
    entries = [ClusterInput(text, score=None if at % 3 else int("heat" in text)) for at, text in enumerate(texts)]
    return ItemInput(entries, 0, context or ItemContext())


def on_one_core(items):
    return [cluster(item.entries, context=item.context) for item in items]


@pytest.fixture(autouse=True)
def little_is_much(monkeypatch):
    monkeypatch.setattr(many_items, "_RESPONSES_FOR_A_PROCESS", 1)


def test_a_pool_takes_the_items_and_leaves_the_sentence_model_here():
    embedded, done = [], []

    def embed(texts):
        embedded.extend(texts)
        return np.array([[word in text for word in WORDS] for text in texts], np.float32) / 2

    items = [item_of(0), item_of(1, ItemContext(embed=embed)), item_of(2)]
    results = cluster_items(items, 2, done.append)
    assert embedded
    assert done == [60, 60, 60]
    assert results == on_one_core(items)


def test_what_a_lost_pool_left_is_still_clustered(monkeypatch):
    def failing(work, batches, processes, alone):
        yield work(batches[0])
        raise cores.LostProcessError

    monkeypatch.setattr(cores, "map_on_cores", failing)
    items = [item_of(0), item_of(1)]
    assert cluster_items(items, 2, lambda count: None) == on_one_core(items)


def test_threads_share_one_item_and_its_progress_is_told_in_steps(monkeypatch):
    items, done = [item_of(0)], []
    expected = on_one_core(items)
    monkeypatch.setattr(likeness, "_ROWS_AT_ONCE", 2)
    monkeypatch.setattr(lcs, "_CELLS_FOR_A_THREAD", 1)
    assert cluster_items(items, 2, done.append) == expected
    assert done == [24, 36]
