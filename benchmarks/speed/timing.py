"""Does one piece of work in a process of its own, so that it finds nothing that another has left in a cache."""

import gc
import json
import resource
import subprocess
import sys
from collections.abc import Callable, Sequence
from multiprocessing import get_context
from typing import NamedTuple

import click
from django.db import connection

# A process starts with the peak memory of the one that started it, so a small one starts each command.
_LAUNCHER = """
import json, resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024]))
"""


class Cost(NamedTuple):
    seconds: float
    """Of processor time, with that of any processes that it started."""
    megabytes: float
    """The peak of the largest process."""


def cost_of_command(arguments: Sequence[object]) -> Cost:
    """With the start of Python."""
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, "-m", "mptsite", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise click.ClickException(f"mpt {arguments[0]} failed. {done.stderr}")
    return Cost(*json.loads(done.stdout))


def cost_of(work: Callable[[], object]) -> Cost:
    """In a copy of this process, which has loaded the application as a server has."""
    context = get_context("fork")
    costs = context.SimpleQueue()

    def measure() -> None:
        before = _usage().seconds
        work()
        after = _usage()
        costs.put(after._replace(seconds=after.seconds - before))

    connection.close()
    gc.freeze()  # Or the copy would pay for copying each page of memory that a collection goes through.
    process = context.Process(target=measure)
    process.start()
    process.join()
    if process.exitcode:
        raise click.ClickException("The work above failed.")
    return Cost(*costs.get())


def _usage() -> Cost:
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    return Cost(seconds, max(usage.ru_maxrss for usage in usages) / 1024)
