import re
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from mptsite import configuration
from tests.servers import ROOT, clean_environment

PRODUCTION = {
    "MPT_PUBLIC_URL": "https://scoring.example.org",
    "MPT_SECRET_KEY": "".join(map(chr, range(48, 112))),
    "DATABASE_URL": "postgres://mpt:hidden@127.0.0.1:1/mpt",
    "CELERY_BROKER_URL": "redis://127.0.0.1:1/0",
}


def run(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, env=clean_environment(**environment), capture_output=True, text=True)


def read_all():
    is_public = bool(configuration.public_url())
    configuration.secret_key(is_public=is_public)
    configuration.is_debugging(is_public=is_public)
    configuration.allowed_hosts()
    configuration.trusted_proxy(is_public=is_public)
    configuration.whole_number("MPT_WORKER_TIMEOUT", 45, least=3)
    return configuration.time_zone(), configuration.database()["NAME"], configuration.broker_url()


@pytest.mark.slow
def test_the_production_settings_pass_djangos_deployment_checks():
    result = run("manage.py", "check", "--deploy", "--fail-level", "WARNING", **PRODUCTION)
    assert "no issues (0 silenced)" in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [
        ("MPT_PUBLIC_URL", "scoring.example.org", "such as https://"),
        ("MPT_PUBLIC_URL", "http://scoring.example.org", "such as https://"),
        ("MPT_PUBLIC_URL", "https://example.org/scoring", "with no path"),
        ("MPT_PUBLIC_URL", "https://example.org:port", "such as https://"),
        ("MPT_SECRET_KEY", "secret", "Make one with"),
        ("MPT_SECRET_KEY", "", "in every process"),
        ("MPT_DEBUG", "true", "Unset it"),
        ("MPT_TIME_ZONE", "Paris", "Europe/Paris"),
        ("MPT_TIME_ZONE", "Europe", "Europe/Paris"),
        ("MPT_WORKER_TIMEOUT", "45s", "whole number from 3"),
        ("DATABASE_URL", "mysql://mpt:hidden@host/mpt", "postgres://user"),
        ("DATABASE_URL", "postgres://mpt:hidden@host", "has no name"),
        ("DATABASE_URL", "postgres://mpt:hidden/1@host/mpt", "%-encoded"),
        ("CELERY_BROKER_URL", "localhost:6379", "redis://host"),
        ("CELERY_BROKER_URL", "reddis://:hidden@host", "redis://host"),
        ("CELERY_BROKER_URL", "redis://host:port/0", "redis://host"),
        ("CELERY_BROKER_URL", "redis://host:6379/mpt", "redis://host"),
        ("CELERY_BROKER_URL", "redis://:hidden/1@host/0", "%-encoded"),
        ("MPT_ALLOWED_HOSTS", "a.example.org, https://b.example.org", 'has "https://b.example.org"'),
        ("MPT_ALLOWED_HOSTS", "a.example.org:8000", "no scheme or port"),
        ("MPT_TRUSTED_PROXY", "127.0.0.1, 127.0.0.2", "one IP address"),
        ("MPT_TRUSTED_PROXY", "10.0.0.0/8", "one IP address"),
        ("MPT_DEBUG", "maybe", "true or false"),
    ],
)
def test_a_bad_setting_is_named_with_its_remedy_and_no_password(monkeypatch, name, value, remedy):
    for good in PRODUCTION.items():
        monkeypatch.setenv(*good)
    assert read_all() == ("UTC", "mpt", PRODUCTION["CELERY_BROKER_URL"])
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=re.escape(remedy)) as refusal:
        read_all()
    assert name in str(refusal.value)
    assert "hidden" not in str(refusal.value)


@pytest.mark.parametrize("command", ["serve", "worker"])
@pytest.mark.slow
def test_a_bad_setting_stops_the_start_without_a_traceback(tmp_path, command):
    result = run("-m", "mptsite", command, "--data-dir", tmp_path, MPT_TIME_ZONE="Paris")
    assert result.returncode == 1
    assert result.stderr == 'Error: MPT_TIME_ZONE is "Paris". Give a name such as Europe/Paris.\n'


@pytest.mark.parametrize(
    "url", ["redis://", "rediss://:a%2F@host/2?ssl_cert_reqs=required", "sentinel://a:1;sentinel://b:2", "amqp://a/b"]
)
def test_other_brokers_are_taken(monkeypatch, url):
    monkeypatch.setenv("CELERY_BROKER_URL", url)
    assert configuration.broker_url() == url


def test_host_names_may_have_spaces_between_them(monkeypatch):
    monkeypatch.setenv("MPT_ALLOWED_HOSTS", ".example.org, [::1], *")
    assert configuration.allowed_hosts() == [".example.org", "[::1]", "*"]


def test_every_setting_is_in_the_manual():
    source = "".join((ROOT / "mptsite" / name).read_text() for name in ("settings.py", "configuration.py"))
    names = set(re.findall(r'\(\s*"(MPT_(?!API_)\w+|\w+_URL)"', source))
    manual = (ROOT / "docs" / "operations.md").read_text()
    assert len(names) > 8
    assert {name for name in names if f"`{name}`" not in manual} == set()
