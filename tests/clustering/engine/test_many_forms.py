from itertools import count

import pytest

from clustering.engine import many_forms
from clustering.engine.symbols import Symbols, uniform_form
from scoring.jobs import cores

TEXTS = ["2 x 16 = 32", "It is not 48 kg", "", "<math><mfrac>", "2 x 16 = 32", "The Moon", "é"]
UNREAD = [(text, "en", Symbols.GRAPHEMES, ()) for text in TEXTS]


@pytest.fixture
def slow_reading(monkeypatch):
    monkeypatch.setattr(many_forms, "_BATCH", 2)
    monkeypatch.setattr(cores, "thread_time", count(step=10).__next__)


def test_many_responses_that_are_quick_to_read_get_no_pool(monkeypatch):
    monkeypatch.setattr(many_forms, "_BATCH", 1)
    monkeypatch.setattr(cores, "thread_time", count(step=0.01).__next__)
    monkeypatch.setattr(cores, "map_on_cores", lambda *_, **__: pytest.fail("A pool was started."))
    assert len(many_forms.forms_of([(str(n), "en", Symbols.GRAPHEMES, ()) for n in range(100)], cores=2)) == 100


def test_a_pool_gives_the_forms_that_one_core_gives(slow_reading):
    assert many_forms.forms_of(UNREAD, cores=2) == {unread: uniform_form(*unread) for unread in UNREAD}


def test_what_a_lost_pool_left_is_still_read(slow_reading, monkeypatch):
    def failing(work, batches, processes, alone):
        yield work(batches[0])
        raise cores.LostProcessError

    monkeypatch.setattr(cores, "map_on_cores", failing)
    assert many_forms.forms_of(UNREAD, cores=2) == {unread: uniform_form(*unread) for unread in UNREAD}
