"""Reads the environment. A bad value stops the start, and the message gives its remedy."""

from importlib.util import find_spec
from typing import Any
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import environ
from django.core.exceptions import ImproperlyConfigured
from kombu.transport import TRANSPORT_ALIASES

from mptsite.datadir import DATABASE, SECRET_KEY, data_dir, kept_secret

env = environ.Env()
_SHORTEST_KEY = 50
_MAKE_A_KEY = "Make one with: python -c 'import secrets; print(secrets.token_urlsafe(50))'"


def text(name: str, default: str = "") -> str:
    return str(env.str(name, "")).strip() or default


def whole_number(name: str, default: int, *, least: int = 1) -> int:
    written = text(name, str(default))
    if not (written.isdecimal() and int(written) >= least):
        raise ImproperlyConfigured(
            f'{name} is "{written}". Give a whole number from {least}, or unset it for {default}.'
        )
    return int(written)


def public_url() -> SplitResult | None:
    if not (written := text("MPT_PUBLIC_URL")):
        return None
    try:
        url = urlsplit(written.lower())
        is_usable = url.scheme == "https" and url.hostname and url.port != 0 and url.path in ("", "/")
    except ValueError:
        is_usable = False
    if not is_usable:
        raise ImproperlyConfigured(
            f'MPT_PUBLIC_URL is "{written}". Give the https address of your proxy, with no path, such as '
            "https://scoring.example.org."
        )
    return url


def is_debugging(*, is_public: bool) -> bool:
    if (is_on := bool(env.bool("MPT_DEBUG", False))) and is_public:
        raise ImproperlyConfigured(
            "MPT_DEBUG would show students' responses on error pages at MPT_PUBLIC_URL. Unset it."
        )
    return is_on


def secret_key(*, is_public: bool) -> str:
    key = env.str("MPT_SECRET_KEY", "")
    if is_public and key and len(key) < _SHORTEST_KEY:
        raise ImproperlyConfigured(f"MPT_SECRET_KEY needs at least {_SHORTEST_KEY} characters. {_MAKE_A_KEY}")
    if is_public and not key and not database()["ENGINE"].endswith("sqlite3"):
        raise ImproperlyConfigured(
            f"Set MPT_SECRET_KEY to one value in every process, or each would sign out the others' users. {_MAKE_A_KEY}"
        )
    return key or kept_secret(SECRET_KEY, random_bytes=50)


def time_zone() -> str:
    name = text("MPT_TIME_ZONE", "UTC")
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ImproperlyConfigured(f'MPT_TIME_ZONE is "{name}". Give a name such as Europe/Paris.') from None
    return name


def database() -> dict[str, Any]:
    found: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": data_dir() / DATABASE}
    if url := text("DATABASE_URL"):
        # The messages leave the address out, since it may hold a password.
        remedy = "Write DATABASE_URL as postgres://user:password@host:5432/name, with any @ : / # in them %-encoded."
        if not url.startswith(("postgres://", "postgresql://", "psql://", "pgsql://", "sqlite://")):
            raise ImproperlyConfigured(f"Only PostgreSQL and SQLite can be used. {remedy}")
        try:
            found = env.db_url_config(url)
        except ValueError:
            raise ImproperlyConfigured(remedy) from None
        if not found.get("NAME"):
            raise ImproperlyConfigured(f"The database has no name. {remedy}")
    if found["ENGINE"].endswith("sqlite3"):
        found["OPTIONS"] = {
            # A transaction takes the write lock at its start, so that two writers queue up and neither fails midway.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # What is deleted is overwritten, and the log shrinks again after a large import.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; PRAGMA journal_size_limit=67108864;",
        }
    elif not (find_spec("psycopg") or find_spec("psycopg2")):
        raise ImproperlyConfigured("PostgreSQL needs its driver: pip install '.[postgres]'")
    # Connecting costs more than most requests do.
    return {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True} | found


def broker_url() -> str:
    """Empty for the embedded one."""
    url = text("CELERY_BROKER_URL")
    scheme, found, _ = url.partition("://")
    if url and not (found and scheme.partition("+")[0] in TRANSPORT_ALIASES):
        raise ImproperlyConfigured("Write CELERY_BROKER_URL as redis://host:6379/0, or unset it for the embedded one.")
    return url
