import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection

import mptsite
from mptsite.server.supervisor import declare_queues
from tests import servers


@pytest.fixture(autouse=True)
def _committed(transactional_db):
    declare_queues()


@pytest.fixture
def environment():
    database = connection.settings_dict
    url = "sqlite:///{NAME}" if connection.vendor == "sqlite" else "postgres://{USER}@{HOST}:{PORT}/{NAME}"
    return {
        "DATABASE_URL": url.format(**database),
        "CELERY_BROKER_URL": settings.CELERY_BROKER_URL,
        "MPT_SECRET_KEY": settings.SECRET_KEY,
        "MPT_WORKER_TIMEOUT": "20",
        "PYTHONPATH": str(Path(mptsite.__file__).parent.parent),
    }


@pytest.fixture
def start(environment, tmp_path_factory):
    """Starts Python with those arguments, and with a data folder that no other process shares."""
    with ExitStack() as stack:

        def process(*arguments):
            folder = tmp_path_factory.mktemp("process")
            own = servers.clean_environment(**environment, MPT_DATA_DIR=str(folder))
            started = stack.enter_context(
                servers.running([sys.executable, "-P", *arguments], cwd=folder, env=own, stdin=subprocess.PIPE)
            )
            stack.callback(started.stdin.close)  # Which stops a bare worker.
            return started

        yield process
