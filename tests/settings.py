import atexit
import os
import shutil
from tempfile import mkdtemp

# Tests never touch a real install's data folder, database or broker.
os.environ["MPT_DATA_DIR"] = mkdtemp(prefix="mpt-tests-")
atexit.register(shutil.rmtree, os.environ["MPT_DATA_DIR"], ignore_errors=True)
for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
    os.environ.pop(name, None)
os.environ["MPT_EMBEDDING_MODEL"] = "none"  # The tests of embeddings name the model themselves.

from mptsite.settings import *  # noqa: E402, F403

CELERY_BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
