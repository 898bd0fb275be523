"""Reads the environment. A bad value stops the start, and the message gives its remedy."""

from email.utils import parseaddr
from importlib.util import find_spec
from ipaddress import ip_address
from typing import Any, NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port
from kombu.transport import TRANSPORT_ALIASES
from kombu.utils.url import parse_url

from mptsite.datadir import DATABASE, SECRET_KEY, data_dir, kept_secret

env = environ.Env()
_SHORTEST_KEY = 50
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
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


def switch(name: str, *, default: bool) -> bool:
    written = text(name, str(default))
    is_on = written.lower() in env.BOOLEAN_TRUE_STRINGS
    if not is_on and written.lower() not in ("false", "off", "no", "n", "0"):
        raise ImproperlyConfigured(f'{name} is "{written}". Give true or false.')
    return is_on


def public_url() -> SplitResult | None:
    if not (written := text("MPT_PUBLIC_URL")):
        return None
    url = _split(written.lower())
    if not url or url.scheme != "https" or url.path not in ("", "/"):
        raise ImproperlyConfigured(
            f'MPT_PUBLIC_URL is "{written}". Give the https address of your proxy, with no path, such as '
            "https://scoring.example.org."
        )
    return url


def allowed_hosts() -> list[str]:
    names = text("MPT_ALLOWED_HOSTS", "127.0.0.1,localhost,[::1]").replace(",", " ").split()
    for name in names:
        domain, port = split_domain_port(name)
        if name != "*" and (port or not domain):
            raise ImproperlyConfigured(
                f'MPT_ALLOWED_HOSTS has "{name}". Give names with no scheme or port, such as scoring.example.org.'
            )
    return names


def trusted_proxy(*, is_public: bool) -> str:
    written = text("MPT_TRUSTED_PROXY", "127.0.0.1" if is_public else "")
    try:
        return written if written in ("", "*") else str(ip_address(written))
    except ValueError:
        raise ImproperlyConfigured(f'MPT_TRUSTED_PROXY is "{written}". Give one IP address, or * for any.') from None


def is_debugging(*, is_public: bool) -> bool:
    is_on = switch("MPT_DEBUG", default=False)
    if is_on and is_public:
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


def folder_secret_key() -> str:
    """The key in the data folder, which was in use until MPT_SECRET_KEY was set. Empty if there is none."""
    path = data_dir() / SECRET_KEY
    return path.read_text().strip() if path.exists() else ""


def provider_apps() -> list[dict[str, Any]]:
    """The OpenID Connect provider, as django-allauth lists it. Empty if none is set."""
    names = ("MPT_OIDC_ISSUER", "MPT_OIDC_CLIENT_ID", "MPT_OIDC_CLIENT_SECRET")
    issuer, client_id, secret = map(text, names)
    if not (issuer or client_id or secret):
        return []
    if missing := [name for name in names if not text(name)]:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}. Your provider gives them.")
    url = _split(issuer)
    if not url or not (url.scheme == "https" or (url.scheme == "http" and url.hostname in _LOOPBACK)):
        raise ImproperlyConfigured(
            f'MPT_OIDC_ISSUER is "{issuer}". Give the provider\'s https address, such as https://id.example.org.'
        )
    server_url = issuer.removesuffix("/.well-known/openid-configuration").rstrip("/")
    return [
        {
            "provider_id": "oidc",
            "name": text("MPT_OIDC_NAME", "your organisation"),
            "client_id": client_id,
            "secret": secret,
            "settings": {"server_url": server_url, "oauth_pkce_enabled": True},
        }
    ]


def has_local_sign_in(*, has_provider: bool) -> bool:
    is_on = switch("MPT_LOCAL_SIGN_IN", default=True)
    if not (is_on or has_provider):
        raise ImproperlyConfigured(
            "With MPT_LOCAL_SIGN_IN off, nobody could sign in. Set MPT_OIDC_ISSUER, or unset it."
        )
    return is_on


class MailServer(NamedTuple):
    host: str = ""
    port: int = 25
    user: str = ""
    password: str = ""
    scheme: str = ""
    sender: str = ""


def mail_server() -> MailServer:
    """Its host is empty if none is set."""
    if not (written := text("MPT_EMAIL_URL")):
        return MailServer()
    url = _split(written)
    if not url or url.scheme not in _MAIL_PORTS or url.path.strip("/") or url.query or url.fragment:
        raise ImproperlyConfigured(  # It leaves the address out, since that may hold a password.
            "Write MPT_EMAIL_URL as smtp+tls://user:password@host:587, with any @ : / # in them %-encoded. "
            "It may also begin with smtp+ssl:// or smtp://."
        )
    sender = text("MPT_EMAIL_FROM")
    if "@" not in parseaddr(sender)[1]:
        raise ImproperlyConfigured("Set MPT_EMAIL_FROM to the sender of invitations, such as scoring@example.org.")
    user, password = unquote(url.username or ""), unquote(url.password or "")
    return MailServer(url.hostname or "", url.port or _MAIL_PORTS[url.scheme], user, password, url.scheme, sender)


def _split(address: str) -> SplitResult | None:
    """None unless it has a host, and a usable port if any."""
    try:
        url = urlsplit(address)
        return url if url.hostname and url.port != 0 else None
    except ValueError:
        return None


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
    if url and not all(map(_is_broker, filter(None, url.split(";")))):  # Those after the first are Celery's fallbacks.
        raise ImproperlyConfigured(
            "Write CELERY_BROKER_URL as redis://host:6379/0, with any @ : / # in a password %-encoded, "
            "or unset it for the embedded one."
        )
    return url


def broker_options(url: str) -> dict[str, Any]:
    """A sender tries each address once, and gives up on a Redis that is silent. Workers go on trying to connect."""
    options = {"max_retries": url.count(";"), "interval_start": 0, "interval_step": 0}
    if url.startswith(("redis", "sentinel")):
        options |= {"socket_connect_timeout": 3, "socket_timeout": 5, "socket_keepalive": True}
    return options


def _is_broker(url: str) -> bool:
    scheme, found, _ = url.partition("://")
    try:
        number = parse_url(url)["virtual_host"] or "0"
    except ValueError:
        return False
    is_numbered = scheme not in ("redis", "rediss") or number.isdecimal()
    return bool(found and is_numbered) and scheme.partition("+")[0] in TRANSPORT_ALIASES
