"""How many connections the web server holds, and what it does when more arrive."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from operator import attrgetter

from waitress.channel import HTTPChannel

_MOST = 2_000
_MOST_ON_WINDOWS = 480
"""Its `select` takes 512 sockets."""
_OTHER_FILES = 128
"""For the database, the broker and the like."""
_SPARE = 10
"""Connections that are about to close, and the server's own sockets, count towards its limit too."""


def make_room_for_connections() -> int:
    """Raises the process's limit of open files as far as is useful, and returns how many connections that allows."""
    if sys.platform == "win32":
        return _MOST_ON_WINDOWS
    import resource

    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 3 * _MOST + _OTHER_FILES  # A large request and a large reply each take a file too.
    if allowed == resource.RLIM_INFINITY:
        return _MOST
    with suppress(ValueError, OSError):
        raised = max(allowed, wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling))
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, ceiling))
        allowed = raised
    return min(_MOST, max(allowed - _OTHER_FILES, allowed // 2))


def close_longest_idle(channels: Iterable[HTTPChannel], limit: int) -> None:
    """At its limit waitress would accept nobody, however idle the connections that it holds."""
    staying = [channel for channel in channels if not channel.will_close]
    if len(staying) > limit - _SPARE:
        idle = [channel for channel in staying if not (channel.requests or channel.total_outbufs_len)]
        if idle:
            min(idle, key=attrgetter("last_activity")).will_close = True
