"""Lets long jobs take turns in a process. They wait in the queue, so that its threads stay free for short ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from scoring.jobs.queue import send


class Turns:
    """One thread at a time has the turn. When it has done, the jobs that were refused one are sent again."""

    def __init__(self) -> None:
        self._taken, self._noting = Lock(), Lock()
        self._waiting: set[int] = set()

    @contextmanager
    def if_free(self, within: float = 0) -> Iterator[bool]:
        """Takes the turn if it is free within so many seconds, and gives whether it was."""
        is_free = self._taken.acquire(timeout=within)
        try:
            yield is_free
        finally:
            if is_free:
                self._taken.release()
                self._send_waiting()

    def send_when_free(self, job_id: int) -> None:
        """For a job that is back in the queue. If this process stops first, the sweeper sends it."""
        with self._noting:
            self._waiting.add(job_id)
        if not self._taken.locked():  # The turn ended while the job was being put back.
            self._send_waiting()

    def _send_waiting(self) -> None:
        """All of them, since the first may have been cancelled."""
        with self._noting:
            waiting, self._waiting = self._waiting, set()
        for job_id in sorted(waiting):
            send(job_id)
