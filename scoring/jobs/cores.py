"""Shares a long run of work among the processor's cores."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain, islice
from threading import Thread, current_thread, main_thread
from time import thread_time
from typing import TYPE_CHECKING, Any, TypeVar

from scoring.engine.cache import collect_garbage_rarely

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Batch = TypeVar("Batch")
Element = TypeVar("Element")
Done = TypeVar("Done")
_BATCHES_AHEAD = 2
"""For each process, so that none waits for work."""
_BATCHES_FOR_A_THREAD = 8
_SECONDS_ALONE = 0.4
"""The least work from which the time for all of it is estimated."""
_SECONDS_FOR_A_PROCESS = 1.5
"""With less work for it, starting one would cost more than it saves."""
_SECONDS_A_BATCH = 0.1
_work: Callable[[Any], Any]
"""What this process does to a batch, if it is one of a pool."""


class LostProcessError(Exception):
    """A process of the pool ended before its work was done."""


def usable_cores(most: int | None = None) -> int:
    """How many cores this process may run on, up to `most`."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, most or cores)


def map_on_cores(work: Callable[[Batch], Done], batches: Iterable[Batch], processes: int, alone: int) -> Iterator[Done]:
    """Like `map`, reading only a few batches ahead. `work` is pickled once for each process.

    Up to `alone` batches are done in this process, since starting others would cost more than it saves.
    """
    rest = iter(batches)
    first = list(islice(rest, alone + 1))
    if processes == 1 or len(first) <= alone:
        return map(work, chain(first, rest))
    return _map_in_pool(work, chain(first, rest), processes)


def map_despite_losses(work: Callable[[Batch], Done], batches: Sequence[Batch], processes: int) -> Iterator[Done]:
    """`map_on_cores`, with this process doing whatever is left if one of the pool is lost."""
    count = 0
    with suppress(LostProcessError):
        for done in map_on_cores(work, batches, max(processes, 1), alone=0):
            yield done
            count += 1
    yield from map(work, batches[count:])


def map_when_long(work: Callable[[Element], Done], elements: Sequence[Element], cores: int) -> Iterator[Done]:
    """Like `map`, for work whose cost is unknown. It works alone until the time so far shows that a pool will pay.

    Each element must take far less than a second, and far more than pickling it and its result does.
    """
    if cores == 1 or not elements:
        yield from map(work, elements)
        return
    yield work(elements[0])  # It pays for loading word lists, so its time says nothing of the others'.
    started = thread_time()
    for count in range(1, len(elements)):
        seconds = thread_time() - started
        each = seconds / count
        processes = min(cores, int(each * (len(elements) - count) / _SECONDS_FOR_A_PROCESS))
        if seconds >= _SECONDS_ALONE and processes > 1:
            size = max(int(_SECONDS_A_BATCH / each), 1)
            batches = [elements[start : start + size] for start in range(count, len(elements), size)]
            yield from chain.from_iterable(map_despite_losses(partial(_each, work), batches, processes))
            return
        yield work(elements[count])


def _each(work: Callable[[Element], Done], batch: Sequence[Element]) -> list[Done]:
    return list(map(work, batch))


def map_on_threads(work: Callable[[Batch], Done], batches: Sequence[Batch], cores: int) -> Iterator[Done]:
    """Like `map`, for work that is mostly in libraries which let other threads run, as NumPy does."""
    if (threads := min(cores, len(batches) // _BATCHES_FOR_A_THREAD)) < 2:
        return map(work, batches)
    from concurrent.futures import ThreadPoolExecutor

    return _in_order(ThreadPoolExecutor(threads), work, iter(batches), threads)


def _map_in_pool(work: Callable[[Batch], Done], batches: Iterator[Batch], processes: int) -> Iterator[Done]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor  # Short runs need not wait for these.
    from multiprocessing import current_process, get_context

    if current_process().daemon:  # It is one of another pool, and may start no process.
        yield from map(work, batches)
        return
    most = min(processes, 61) if os.name == "nt" else processes  # Windows can wait for no more.
    try:
        pool = ProcessPoolExecutor(most, get_context("spawn"), _start, (work,))
    except (OSError, NotImplementedError):  # Some containers have no shared memory for its locks.
        yield from map(work, batches)
        return
    try:
        yield from _in_order(pool, _do, batches, most)
    except BrokenExecutor as error:
        raise LostProcessError("One of the processes was stopped, perhaps for lack of memory.") from error


def _in_order(pool: "Executor", work: Callable[[Batch], Done], batches: Iterator[Batch], size: int) -> Iterator[Done]:
    """Keeps a pool of that size busy, and ends it afterwards."""

    def submit(batch: Batch) -> "Future[Done]":
        with _ctrl_c_put_off():  # Any call may start a process.
            return pool.submit(work, batch)

    try:
        pending = deque(map(submit, islice(batches, size * _BATCHES_AHEAD)))
        while pending:
            pending.extend(map(submit, islice(batches, 1)))
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    """Ctrl+C takes effect when the block ends, and never in a process that the block starts.

    Such a process inherits the blocked signal, which protects it while it imports, before `_start` can.
    """
    presses: list[int] = []
    try:
        with ExitStack() as undo:
            if current_thread() is main_thread():  # It runs the handler, even for a signal that another thread gets.
                handler = signal.signal(signal.SIGINT, lambda number, _: presses.append(number))
                undo.callback(signal.signal, signal.SIGINT, handler)
            if hasattr(signal, "pthread_sigmask"):
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            yield
    finally:
        if presses:
            signal.raise_signal(signal.SIGINT)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl+C, and ends the pool.
    Thread(target=_end_with_parent, daemon=True).start()
    collect_garbage_rarely()


def _end_with_parent() -> None:
    """A pool whose parent is killed would otherwise wait for work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(batch: object) -> Any:
    return _work(batch)
