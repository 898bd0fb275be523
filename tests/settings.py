"""The embedded database and broker or, with MPT_TEST_SERVICES=1, a PostgreSQL and a Redis server of the tests' own."""

import atexit
import os
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests import servers

_started = ExitStack()
atexit.register(_started.close)

# Tests never touch a real install's data folder, database, broker, mail server or provider.
os.environ["MPT_DATA_DIR"] = _started.enter_context(TemporaryDirectory(prefix="mpt-tests-"))
for name in ("DATABASE_URL", "CELERY_BROKER_URL", "MPT_PUBLIC_URL", "MPT_EMAIL_URL", "MPT_LOCAL_SIGN_IN"):
    os.environ.pop(name, None)
for name in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET"):
    os.environ.pop(f"MPT_OIDC_{name}", None)
os.environ["MPT_EMBEDDING_MODEL"] = "none"  # The tests of embeddings name the model themselves.

_services = {}
if os.environ.get("MPT_TEST_SERVICES"):
    _services["DATABASE_URL"] = _started.enter_context(servers.postgresql())
    _services["CELERY_BROKER_URL"] = _started.enter_context(servers.redis())

with patch.dict(os.environ, _services):
    from mptsite.settings import *  # noqa: F403
    from mptsite.settings import DATABASES

if not _services:  # A file, so that threads and real workers can share it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or each test client would list every static file as it starts.
