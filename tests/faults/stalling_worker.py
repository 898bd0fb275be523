"""A real worker whose jobs each stand still once they have done some of their work, for a test to kill it there."""

import runpy
from threading import Event

import django

import mptsite.celery  # noqa: F401

django.setup()

from scoring.jobs.runner import JobAttempt  # noqa: E402

report = JobAttempt.report


def stall_midway(run, progress):
    if progress > 0:
        run.claim.update(progress=progress, error="stalled")
        Event().wait()
    return report(run, progress)


JobAttempt.report = stall_midway
runpy.run_module("mptsite.server.worker", run_name="__main__")
