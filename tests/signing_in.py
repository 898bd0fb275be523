"""Goes through sign-ins as a person and their browser would."""

import os
import time
from contextlib import contextmanager
from unittest.mock import patch

import requests
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, generate_totp_secret, hotp_value
from django.contrib.auth import get_user
from oidc_provider_mock import run_server_in_thread

PASSWORD = "plums in the icebox"


@contextmanager
def running_provider():
    """Gives the address of a real OpenID Connect provider, on loopback and without TLS."""
    with patch.dict(os.environ, AUTHLIB_INSECURE_TRANSPORT="1"), run_server_in_thread() as server:
        yield f"http://127.0.0.1:{server.server_port}"


def provider_environment(issuer):
    return {
        "MPT_OIDC_ISSUER": issuer,
        "MPT_OIDC_CLIENT_ID": "studio",
        "MPT_OIDC_CLIENT_SECRET": "a secret",
        "MPT_OIDC_NAME": "Hill School",
    }


class Provider:
    def __init__(self, issuer):
        self.issuer = issuer

    def way_back(self, leaving, subject, **claims):
        """Signs in at the provider to which a page is leaving, and gives the address to which that sends us."""
        requests.put(f"{self.issuer}/users/{subject}", json=claims, timeout=10).raise_for_status()
        address = leaving["Refresh"].removeprefix("0; url=")
        return requests.post(address, {"sub": subject}, allow_redirects=False, timeout=10).headers["Location"]

    def sign_in(self, browser, subject, **claims):
        return browser.get(self.way_back(browser.post("/sign-in/oidc/"), subject, **claims), follow=True)

    def use_link(self, browser, link, subject):
        leaving = browser.post(browser.get(link).url, {"provider": ""})
        return browser.get(self.way_back(leaving, subject), follow=True)

    def link(self, browser, subject):
        """For a browser that is signed in to an account that has `PASSWORD`."""
        leaving = browser.post(browser.post("/account/oidc/link/").url, {"password": PASSWORD})
        return browser.get(self.way_back(leaving, subject), follow=True)


def who(browser):
    """The username that the browser is signed in to, or nothing."""
    return get_user(browser.get("/healthz").wsgi_request).get_username()


def code_for(key, steps_ahead=0):
    return format_hotp_value(hotp_value(key, int(time.time()) // 30 + steps_ahead))


def add_second_factor(user):
    """Gives the authenticator's key, and the recovery codes."""
    key = generate_totp_secret()
    TOTP.activate(user, key)
    return key, RecoveryCodes.activate(user).get_unused_codes()
