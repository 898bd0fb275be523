from clustering.engine import many_forms
from clustering.engine.symbols import Symbols, uniform_form
from scoring.jobs import cores

TEXTS = ["2 x 16 = 32", "It is not 48 kg", "", "<math><mfrac>", "2 x 16 = 32", "The Moon", "é"]
UNREAD = [(text, "en", Symbols.GRAPHEMES, ()) for text in TEXTS]


def test_a_pool_gives_the_forms_that_one_core_gives(monkeypatch):
    monkeypatch.setattr(many_forms, "_BATCH", 2)
    monkeypatch.setattr(many_forms, "_BATCHES_FOR_A_PROCESS", 1)
    assert many_forms.forms_of(UNREAD, cores=2) == {unread: uniform_form(*unread) for unread in UNREAD}


def test_what_a_lost_pool_left_is_still_read(monkeypatch):
    def failing(work, batches, processes, alone):
        yield work(batches[0])
        raise cores.LostProcessError

    monkeypatch.setattr(many_forms, "_BATCH", 2)
    monkeypatch.setattr(cores, "map_on_cores", failing)
    assert many_forms.forms_of(UNREAD) == {unread: uniform_form(*unread) for unread in UNREAD}
