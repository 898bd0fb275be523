"""Sends messages to the workers, without letting a broker that does not answer hold anyone up."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from threading import BoundedSemaphore, Event, Thread, Timer

from celery import current_app

from scoring.jobs.workers import Queue

_PATIENCE_SECONDS = 1
_senders = BoundedSemaphore(32)
_broker_is_failing = Event()
"""Set from a message that fails or is slow until one gets through. Meanwhile nobody waits for a message."""
logger = logging.getLogger(__name__)


def send_message(task: str, row_id: int, queue: Queue, delay: float = 0, more: Sequence[str] = ()) -> None:
    """It may be lost. The sweeper sends a job's again, and a job that asks for help can do without."""
    send = partial(current_app.send_task, task, args=[row_id, *more], queue=queue.value)
    if delay:  # With Celery's own `countdown`, a worker would take it now, and keep it however busy it became.
        timer = Timer(delay, _send_within_limit, [send])
        timer.daemon = True
        timer.start()
    else:
        _send_within_limit(send)


def _send_within_limit(send: Callable[[], object]) -> None:
    """A thread does it, since a socket's time limit covers neither looking up a name nor the embedded broker's lock."""
    if not _senders.acquire(blocking=False):
        logger.warning("The broker has yet to take earlier messages, so one was not sent.")
        return
    sender = Thread(target=_try_to_send, args=[send], name="message-sender", daemon=True)
    sender.start()
    if not _broker_is_failing.is_set():
        sender.join(_PATIENCE_SECONDS)
        if sender.is_alive():
            _broker_is_failing.set()


def _try_to_send(send: Callable[[], object]) -> None:
    try:
        send()
    except Exception as error:  # Each broker fails in its own way.
        _broker_is_failing.set()
        logger.warning("The broker did not take a message: %s", error)
    else:
        _broker_is_failing.clear()
    finally:
        _senders.release()
