"""Tries each route of signing in and inviting as every kind of visitor."""

import pytest
from django.urls import reverse

from scoring.accounts.urls import urlpatterns
from scoring.models import User
from tests.pages import PageClient
from tests.signing_in import PASSWORD

ROLES = ["owner", "author", "rater", "developer"]
SIGN_IN, CONFIRM = "/sign-in/", "/account/confirm/"
# What a request gets when signed out, and when signed in: a status, or the page to which it is redirected.
PERSONAL = {
    ("GET", "account_login"): (200, 200),
    ("GET", "mfa_authenticate"): (SIGN_IN, "/"),
    ("POST", "mfa_authenticate"): ("/sign-in/code/", "/sign-in/code/"),
    ("GET", "provider"): (405, 405),
    ("POST", "provider"): (200, 200),
    ("GET", "openid_connect_callback"): (SIGN_IN, "/account/"),
    ("GET", "logout"): (405, 405),
    ("GET", "password"): (SIGN_IN, 200),
    ("GET", "mfa_index"): (SIGN_IN, 200),
    ("POST", "account_reauthenticate"): (SIGN_IN, 200),
    ("POST", "mfa_reauthenticate"): (SIGN_IN, CONFIRM),
    ("POST", "mfa_activate_totp"): (SIGN_IN, CONFIRM),
    ("POST", "mfa_deactivate_totp"): (SIGN_IN, 404),
    ("GET", "mfa_view_recovery_codes"): (SIGN_IN, 404),
    ("GET", "mfa_download_recovery_codes"): (SIGN_IN, 404),
    ("POST", "mfa_generate_recovery_codes"): (SIGN_IN, CONFIRM),
    ("POST", "socialaccount_connections"): (SIGN_IN, CONFIRM),
    ("POST", "link-provider"): (SIGN_IN, CONFIRM),
    ("POST", "logout"): (SIGN_IN, SIGN_IN),
}
# What an owner gets for each form of the page that invites many.
INVITING = [({}, 200), ({"pasted": "ann", "role": "rater"}, 200), ({"plan": ""}, 302), ({"resend": ""}, 302)]
INVITING += [({"hand_out": ""}, 302), ({"renew": ""}, 302)]


def outcome(page):
    return page.url.partition("?")[0] if page.status_code == 302 else page.status_code


def test_every_route_is_in_the_table():
    assert {route.name for route in urlpatterns} == {name for _, name in PERSONAL} | {"choose-password"}


@pytest.mark.parametrize("visitor", ["anonymous", "outsider", "newcomer", *ROLES])
def test_who_may_use_each_route_with_oidc_set_up(client, provider, project, member, visitor):
    if visitor != "anonymous":
        user = member(visitor, "visitor") if visitor in ROLES else User.objects.create_user("visitor")
        user.is_admitted = visitor != "newcomer"
        user.set_password(PASSWORD)
        user.save()
        client.force_login(user)
    address = reverse("invite-many", args=[project.pk])
    for data, status in INVITING:
        page = client.post(address, data) if data else client.get(address)
        if visitor == "owner":
            assert page.status_code == status, data
        else:
            assert outcome(page) == {"anonymous": SIGN_IN, "outsider": 404}.get(visitor, 403), data
    for (method, name), (signed_out, signed_in) in PERSONAL.items():
        page = client.generic(method, reverse(name))
        assert outcome(page) == (signed_out if visitor == "anonymous" else signed_in), (method, name)


def test_there_is_no_oidc_route_unless_it_is_set_up(owner):
    browser = PageClient()
    browser.force_login(owner)
    for name in ("provider", "openid_connect_callback", "socialaccount_connections", "link-provider"):
        assert browser.post(reverse(name)).status_code == 404, name
