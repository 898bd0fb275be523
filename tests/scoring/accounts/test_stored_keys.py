"""Second factors are stored encrypted, and the limits on guesses are kept where every process finds them."""

from importlib import import_module

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.utils import decrypt
from django.apps import apps
from django.core.cache import cache

from scoring.accounts.second_factors import (
    accounts_with_unreadable_keys,
    encrypt_with_present_key,
    remove_second_factor,
)
from scoring.projects.accounts import choose_password
from tests.pages import PageClient
from tests.signing_in import PASSWORD, add_second_factor, code_for

ANOTHER_KEY = "another secret key"


@pytest.fixture(autouse=True)
def _with_password(owner, settings):
    choose_password(user=owner, password=PASSWORD)
    settings.MPT_FOLDER_SECRET_KEY = ""


def sign_in(code=None):
    """As if each sign-in reached a new process, which has nothing in its memory."""
    cache.clear()
    browser = PageClient()
    page = browser.post("/sign-in/", {"username": "owner", "password": PASSWORD})
    return browser.post(page.url, {"code": code}) if code else page


def stored():
    return str(list(Authenticator.objects.values_list("data")))


def test_the_database_holds_neither_the_key_nor_the_seed_of_the_recovery_codes(owner):
    key, _ = add_second_factor(owner)
    seed = decrypt(owner.authenticator_set.get(type="recovery_codes").data["seed"])
    assert key not in stored()
    assert seed not in stored()


def test_keys_that_a_release_stored_unencrypted_work_after_the_upgrade(owner):
    key, seed = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP", "ab" * 40
    Authenticator.objects.create(user=owner, type="totp", data={"secret": key})
    Authenticator.objects.create(user=owner, type="recovery_codes", data={"seed": seed, "used_mask": 1})
    import_module("mptsite.migrations.0002_second_factors_and_shared_limits").encrypt_keys(apps, None)
    assert key not in stored()
    assert seed not in stored()
    assert sign_in(code_for(key)).url == "/"
    assert "has been used already" in sign_in("30590342").text
    assert sign_in("17884826").url == "/"


def test_another_secret_key_lets_nobody_in_until_the_old_one_is_given(owner, settings):
    key, recovery_codes = add_second_factor(owner)
    old_key = settings.SECRET_KEY
    settings.SECRET_KEY = ANOTHER_KEY
    assert "its secret key has changed" in sign_in(code_for(key)).text
    encrypt_with_present_key()
    assert list(accounts_with_unreadable_keys()) == [owner]
    settings.MPT_OLD_SECRET_KEY = old_key
    encrypt_with_present_key()
    settings.MPT_OLD_SECRET_KEY = ""
    assert not accounts_with_unreadable_keys()
    assert sign_in(code_for(key)).url == "/"
    assert sign_in(recovery_codes[0]).url == "/"


def test_setting_a_secret_key_in_place_of_the_folder_s_locks_nobody_out(owner, settings):
    key, _ = add_second_factor(owner)
    settings.MPT_FOLDER_SECRET_KEY = settings.SECRET_KEY
    settings.SECRET_KEY = ANOTHER_KEY
    assert sign_in(code_for(key)).url == "/"


def test_removing_an_unreadable_second_factor_leaves_the_password(owner, project, settings):
    add_second_factor(owner)
    settings.SECRET_KEY = ANOTHER_KEY
    remove_second_factor(owner)
    assert sign_in().url == "/"
    assert project.events.first().text == "Removed the second factor of owner."


def test_used_and_wrong_codes_count_in_every_process(owner):
    key, recovery_codes = add_second_factor(owner)
    code = code_for(key)
    assert sign_in(code).url == "/"
    for _ in range(5):
        assert "has been used already" in sign_in(code).text
    assert "too many wrong attempts" in sign_in(recovery_codes[0]).text


def test_guesses_of_the_password_by_someone_signed_in_count_in_every_process(client, owner):
    client.force_login(owner)
    new = dict.fromkeys(["new_password1", "new_password2"], "another good phrase")
    for address in ["/password/"] * 3 + ["/account/confirm/"] * 2:
        cache.clear()
        assert "not your password" in client.post(address, {"old_password": "guess", "password": "guess", **new}).text
    assert "too many wrong attempts" in client.post("/password/", {"old_password": PASSWORD, **new}).text
