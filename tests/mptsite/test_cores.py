import os
import signal
from functools import partial
from itertools import count
from multiprocessing import active_children

import pytest

from scoring.jobs import cores
from scoring.jobs.cores import LostProcessError, map_on_cores, map_when_long


def test_a_short_run_starts_no_process():
    assert list(map_on_cores(lambda _: os.getpid(), range(3), processes=2, alone=3)) == [os.getpid()] * 3


@pytest.mark.slow
def test_a_long_run_keeps_its_order_and_reads_only_a_little_ahead():
    numbers = count()
    results = map_on_cores(str, numbers, processes=2, alone=1)
    assert [next(results) for _ in range(50)] == list(map(str, range(50)))
    assert next(numbers) < 60
    results.close()


@pytest.mark.slow
def test_a_process_that_dies_is_an_error():
    with pytest.raises(LostProcessError):
        list(map_on_cores(os._exit, [1, 1], processes=2, alone=0))


@pytest.mark.parametrize(("seconds_each", "pools"), [(0.001, []), (0.01, []), (0.02, [2]), (0.1, [4])])
def test_work_gets_as_many_processes_as_its_first_elements_show_it_to_be_worth(seconds_each, pools, monkeypatch):
    done, sizes = [], []
    monkeypatch.setattr(cores, "thread_time", lambda: 9 * bool(done) + seconds_each * len(done))
    monkeypatch.setattr(
        cores, "map_on_cores", lambda work, batches, processes, alone: sizes.append(processes) or map(work, batches)
    )
    assert list(map_when_long(lambda number: done.append(number) or -number, range(200), 4)) == [*range(0, -200, -1)]
    assert sizes == pools


class CtrlCWhenUnpickled:
    def __reduce__(self):
        return signal.raise_signal, (signal.SIGINT,)


class CtrlCWhenPickled:
    def __reduce__(self):
        signal.getsignal(signal.SIGINT)(signal.SIGINT, None)  # As when another thread gets the signal.
        self.was_pickled = True
        return int, ()


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "pthread_sigmask"), reason="Signals cannot be blocked here.")
def test_a_process_that_is_still_starting_ignores_ctrl_c():
    work = partial("{1}".format, CtrlCWhenUnpickled())
    assert list(map_on_cores(work, [1, 2], processes=2, alone=0)) == ["1", "2"]


@pytest.mark.slow
def test_ctrl_c_waits_until_a_process_has_started_and_then_ends_the_pool():
    argument, others = CtrlCWhenPickled(), set(active_children())
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # A run in the background ignores it.
    try:
        with pytest.raises(KeyboardInterrupt):
            list(map_on_cores(partial(max, argument), [1, 2], processes=2, alone=0))
    finally:
        signal.signal(signal.SIGINT, handler)
    assert argument.was_pickled
    assert set(active_children()) <= others
