import subprocess
import sys
from contextlib import nullcontext

import pytest

from tests import servers


@pytest.mark.parametrize("database", [lambda: nullcontext(""), servers.postgresql], ids=["sqlite", "postgresql"])
def test_repeats_the_feed_and_throttling_under_races(database, tmp_path):
    with database() as url:
        environment = servers.clean_environment(
            DJANGO_SETTINGS_MODULE="mptsite.settings",
            DATABASE_URL=url,
            CELERY_BROKER_URL="memory://",
            MPT_DATA_DIR=str(tmp_path),
            MPT_ALLOWED_HOSTS="testserver",
        )
        command = [sys.executable, "-m", "tests.api.live.races"]
        done = subprocess.run(command, cwd=servers.ROOT, env=environment, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr
    assert done.stdout == "All races ended well.\n", done.stderr
