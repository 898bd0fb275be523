import pytest

from mptsite import configuration
from tests.signing_in import Provider, provider_environment, running_provider


@pytest.fixture(scope="package")
def issuer():
    with running_provider() as address:
        yield address


@pytest.fixture
def use_issuer(settings, monkeypatch):
    def use(address):
        for variable in provider_environment(address).items():
            monkeypatch.setenv(*variable)
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": configuration.provider_apps()}}

    return use


@pytest.fixture
def provider(db, issuer, use_issuer):
    """A real OpenID Connect provider on loopback, which the site is set up to use."""
    use_issuer(issuer)
    return Provider(issuer)
