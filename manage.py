#!/usr/bin/env python
"""Django's own commands. The `mpt` command is the usual way in."""

import os
import sys

from django.core.management import execute_from_command_line

from scoring.engine.cache import collect_garbage_rarely

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mptsite.settings")
    collect_garbage_rarely()  # Loading and migrating make many objects and little garbage.
    execute_from_command_line(sys.argv)
