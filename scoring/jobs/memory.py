"""Gives back the memory that a worker's finished jobs have left behind."""

import ctypes
import gc
import sys


def give_back_memory() -> None:
    """A worker collects garbage rarely, and on Linux each thread keeps what it has freed for its own later use."""
    gc.collect(1)  # Going through the oldest objects too would take ten times as long.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):  # Only glibc has it.
        trim(0)
